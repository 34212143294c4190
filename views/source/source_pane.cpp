#include "views/source/source_pane.h"

#include "core/explain/source_anchor.h"
#include "views/common/workspace.h"
#include "views/source/source_editor.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QStackedWidget>

namespace phiscope::views {
namespace {

QLabel* wrappingLabel() {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

/// The instructions that have the lines of the current step.
std::vector<text::Ref> placesOfStep(const Workspace& workspace, bool isAssembly) {
    if (isAssembly || !workspace.hasTranslation()) {
        const std::span<const text::Ref> subjects = workspace.stepSubjects().all();
        return {subjects.begin(), subjects.end()};
    }
    const spirv::InstructionId anchor =
        report::sourceAnchorOf(workspace.translation(), workspace.history()[workspace.step()]);
    return anchor ? std::vector<text::Ref>{anchor} : std::vector<text::Ref>();
}

/// The same for the selection and its relatives, with that of the selection itself first.
std::vector<text::Ref> placesOfSelection(const Workspace& workspace, bool areExact) {
    const std::span<const text::Ref> relatives = workspace.relatives().all();
    if (areExact || !workspace.hasTranslation()) {
        return {relatives.begin(), relatives.end()};
    }
    std::vector<text::Ref> places;
    if (const spirv::InstructionId anchor = report::sourceAnchorOf(workspace.translation(), workspace.selection())) {
        places.emplace_back(anchor);
    }
    for (const text::Ref& ref : relatives) {
        const auto* instruction = std::get_if<spirv::InstructionId>(&ref);
        if (instruction != nullptr && report::hasOwnLine(*workspace.module(), *instruction)) {
            places.push_back(ref);
        }
    }
    return places;
}

} // namespace

SourcePane::SourcePane(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(workspace), editor_(new SourceEditor(workspace)),
      viewer_(new SourceEditor(workspace)), placeholder_(wrappingLabel()), stack_(new QStackedWidget) {
    placeholder_->setAlignment(Qt::AlignCenter);
    placeholder_->setMargin(24);
    placeholder_->setProperty("muted", true);
    stack_->addWidget(placeholder_);
    for (SourceEditor* editor : {editor_, viewer_}) {
        editor->setAccessibleName(tr("Source"));
        stack_->addWidget(editor);
        connect(editor, &SourceEditor::lineChosen, this, &SourcePane::chooseLine);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(stack_, 1);
    layout->addWidget(makeFooter());
    addActions();

    connect(editor_, &SourceEditor::edited, this, [this] {
        change_ = hasFile_ ? TextChange(texts_.front().text, editor_->text()) : TextChange();
        showMarks();
        showCosts();
    });
    // Until `link` says what the new module came from, no line leads anywhere.
    connect(&workspace, &Workspace::moduleChanged, this, [this] {
        lines_.assign(texts_.size(), {});
        findings_.clear();
        setCosts({});
    });
    connect(&workspace, &Workspace::translationChanged, this, &SourcePane::showMarks);
    connect(&workspace, &Workspace::diagnosticsChanged, this, &SourcePane::showMessages);
    connect(&workspace, &Workspace::staleChanged, this, &SourcePane::showState);
    connect(&workspace, &Workspace::selectionChanged, this, [this] {
        ownsSelection_ = isChoosing_;
        follow(placesOfSelection(workspace_, showsAssembly() || ownsSelection_));
    });
    connect(&workspace, &Workspace::stepChanged, this, [this] { follow(placesOfStep(workspace_, showsAssembly())); });
    connect(&workspace, &Workspace::functionChanged, this, [this] {
        if (!isChoosing_ && shown_ >= 0) {
            shownEditor().reveal(shownLineOf((*workspace_.module())[workspace_.function()].first));
        }
    });
    link({}, {});
}

void SourcePane::addActions() {
    const auto add = [this](const char* name, const QString& text, const QKeySequence& key,
                            const std::function<void()>& run) {
        auto* action = new QAction(text, this);
        action->setObjectName(name);
        action->setShortcut(key);
        connect(action, &QAction::triggered, this, run);
        addAction(action);
        return action;
    };
    QAction* undo = add("undo", tr("&Undo"), QKeySequence::Undo, [this] { editor_->undo(); });
    QAction* redo = add("redo", tr("&Redo"), QKeySequence::Redo, [this] { editor_->redo(); });
    undo->setEnabled(false);
    redo->setEnabled(false);
    connect(editor_, &SourceEditor::undoAvailable, undo, &QAction::setEnabled);
    connect(editor_, &SourceEditor::redoAvailable, redo, &QAction::setEnabled);
    add("nextSourceMessage", tr("&Next message in the text"), Qt::CTRL | Qt::Key_M, [this] { goToNextMessage(); });
    add("nextSourceFile", tr("Next &file"), {},
        [this] { showText(hasText() ? (shown_ + 1) % static_cast<int>(texts_.size()) : -1); });
    add("wrapSource", tr("&Wrap long lines"), Qt::ALT | Qt::Key_Z, [this] {
        const auto mode =
            editor_->lineWrapMode() == SourceEditor::NoWrap ? SourceEditor::WidgetWidth : SourceEditor::NoWrap;
        editor_->setLineWrapMode(mode);
        viewer_->setLineWrapMode(mode);
    })->setCheckable(true);
}

/// Under the text, so that no line moves when a notice comes or goes.
QWidget* SourcePane::makeFooter() {
    noticeText_ = wrappingLabel();
    choices_ = new QHBoxLayout;
    notice_ = new QFrame;
    notice_->setObjectName("sourceNotice");
    auto* notice = new QVBoxLayout(notice_);
    notice->setContentsMargins(8, 6, 8, 6);
    notice->addWidget(noticeText_);
    notice->addLayout(choices_);
    choices_->addStretch();
    notice_->hide();

    picker_ = new QComboBox;
    picker_->setObjectName("sourcePicker");
    picker_->setAccessibleName(tr("Source file"));
    picker_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    picker_->setMaximumWidth(170);
    picker_->setMinimumWidth(60);
    connect(picker_, &QComboBox::activated, this, &SourcePane::showText);
    state_ = new QLabel;
    state_->setObjectName("sourceState");
    state_->setProperty("muted", true);
    state_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    state_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(2, 0, 8, 0);
    row->addWidget(picker_);
    row->addWidget(state_, 1);

    footer_ = new QFrame;
    footer_->setObjectName("sourceFooter");
    auto* footer = new QVBoxLayout(footer_);
    footer->setContentsMargins(0, 1, 0, 0);
    footer->setSpacing(0);
    footer->addWidget(notice_);
    footer->addLayout(row);
    return footer_;
}

SourceEditor& SourcePane::shownEditor() const {
    return showsFile() ? *editor_ : *viewer_;
}

bool SourcePane::showsFile() const {
    return hasFile_ && shown_ == 0;
}

bool SourcePane::showsAssembly() const {
    return shown_ >= 0 && texts_[shown_].language == Language::Assembly;
}

void SourcePane::open(const std::optional<SourceText>& file) {
    editor_->setText(file ? file->text : QString(), file ? file->language : Language::CLike, file.has_value());
    errors_.clear();
    shown_ = -1;
    ownsSelection_ = false;
    notify({});
}

void SourcePane::link(const std::optional<SourceText>& file, std::vector<SourceText> others) {
    const bool isNew = shown_ < 0;
    const QString shownName = isNew || showsFile() ? QString() : texts_[shown_].name;
    hasFile_ = file.has_value();
    texts_ = std::move(others);
    if (file) {
        texts_.insert(texts_.begin(), *file);
    }
    change_ = file ? TextChange(file->text, editor_->text()) : TextChange();
    lines_.clear();
    picker_->clear();
    for (const SourceText& text : texts_) {
        lines_.emplace_back(workspace_.module(), text);
        picker_->addItem(text.name.isEmpty() ? tr("(no name)") : text.name.section(u'/', -1).section(u'\\', -1));
    }
    placeholder_->setText(workspace_.module() ? tr("This binary does not hold its source. One compiled with debug "
                                                   "information (glslang -g, dxc -Zi, slangc -g) shows it here.")
                                              : tr("Open a text file, or start one with File > New, to edit it here."));
    const auto again = std::ranges::find(texts_, shownName, &SourceText::name);
    const auto holdsFunction =
        std::ranges::find_if(lines_, [&](const SourceLines& lines) { return lines.lineOf(workspace_.function()) > 0; });
    showText(texts_.empty()                                  ? -1
             : !shownName.isEmpty() && again != texts_.end() ? static_cast<int>(again - texts_.begin())
             : hasFile_ || holdsFunction == lines_.end()     ? 0
                                                             : static_cast<int>(holdsFunction - lines_.begin()));
    if (isNew && shown_ >= 0) {
        shownEditor().placeCursor(lines_[shown_].lineOf(workspace_.function()));
    } else if (ownsSelection_ && shown_ >= 0) {
        chooseLine(shownEditor().cursorLine());
    }
}

void SourcePane::showText(int index) {
    const bool staysInViewer = index == shown_ && !viewer_->document()->isEmpty();
    shown_ = index;
    if (index >= 0 && !showsFile()) {
        const SourceText& text = texts_[index];
        staysInViewer ? viewer_->replaceText(text.text) : viewer_->setText(text.text, text.language, false);
    }
    stack_->setCurrentWidget(index < 0 ? static_cast<QWidget*>(placeholder_) : &shownEditor());
    setFocusProxy(stack_->currentWidget());
    picker_->setCurrentIndex(index);
    picker_->setEnabled(texts_.size() > 1);
    showMarks();
    showCosts();
    showMessages();
}

void SourcePane::setErrors(std::vector<Diagnostic> errors) {
    errors_ = std::move(errors);
    showMessages();
}

void SourcePane::setFindings(std::vector<Diagnostic> findings) {
    findings_ = std::move(findings);
    showMessages();
}

void SourcePane::setFileState(const QString& name, bool hasUnsavedEdits) {
    if (hasFile_) {
        picker_->setItemText(0, name);
    }
    hasUnsavedEdits_ = hasUnsavedEdits;
    showState();
}

void SourcePane::notify(const QString& message, const std::vector<Choice>& choices) {
    for (QPushButton* button : notice_->findChildren<QPushButton*>()) {
        // It may be the one whose click led here.
        button->setParent(nullptr);
        button->deleteLater();
    }
    for (const Choice& choice : choices) {
        auto* button = new QPushButton(choice.text);
        connect(button, &QPushButton::clicked, this, choice.run);
        choices_->addWidget(button);
    }
    noticeText_->setText(message);
    notice_->setVisible(!message.isEmpty());
    showState();
}

QString SourcePane::notice() const {
    return noticeText_->text();
}

void SourcePane::showLine(int line) {
    if (hasFile_) {
        showText(0);
        editor_->placeCursor(line);
    }
}

void SourcePane::chooseLine(int line) {
    const QScopedValueRollback choosing(isChoosing_, true);
    workspace_.selectTogether(lines_[shown_].instructionsOn(showsFile() ? change_.lineBefore(line) : line));
    ownsSelection_ = true;
    showMarks();
}

int SourcePane::lineCount() {
    return hasText() ? shownEditor().lineCount() : 0;
}

QString SourcePane::lineText(int index) const {
    return shownEditor().lineText(index + 1);
}

int SourcePane::cursorLine() const {
    return shownEditor().cursorLine() - 1;
}

void SourcePane::goTo(int index) {
    shownEditor().placeCursor(index + 1);
    shownEditor().revealHighlight();
    chooseLine(index + 1);
}

void SourcePane::setHighlight(const QString& text) {
    editor_->setHighlight(text);
    viewer_->setHighlight(text);
}

int SourcePane::shownLineOf(const text::Ref& ref) const {
    const auto* instruction = std::get_if<spirv::InstructionId>(&ref);
    const int line = instruction != nullptr && shown_ >= 0 ? lines_[shown_].lineOf(*instruction) : 0;
    return showsFile() ? change_.lineAfter(line) : line;
}

/// Goes to the first that has a line, in another text if the one that is shown has none of them.
void SourcePane::follow(std::span<const text::Ref> refs) {
    const auto instruction = std::ranges::find_if(
        refs, [](const text::Ref& ref) { return std::holds_alternative<spirv::InstructionId>(ref); });
    if (!isChoosing_ && instruction != refs.end() && shownLineOf(*instruction) == 0) {
        const auto other = std::ranges::find_if(lines_, [&](const SourceLines& lines) {
            return lines.lineOf(std::get<spirv::InstructionId>(*instruction)) > 0;
        });
        if (other != lines_.end()) {
            showText(static_cast<int>(other - lines_.begin()));
        }
    }
    showMarks();
    const auto lit = std::ranges::find_if(refs, [&](const text::Ref& ref) { return shownLineOf(ref) > 0; });
    if (!isChoosing_ && lit != refs.end()) {
        shownEditor().reveal(shownLineOf(*lit));
    }
}

void SourcePane::showMarks() {
    using Mark = SourceEditor::Mark;
    std::map<int, Mark> marks;
    const std::vector<text::Ref> selected = placesOfSelection(workspace_, showsAssembly() || ownsSelection_);
    for (const text::Ref& ref : selected) {
        marks[shownLineOf(ref)] = Mark::Related;
    }
    for (const text::Ref& ref : placesOfStep(workspace_, showsAssembly())) {
        marks[shownLineOf(ref)] = Mark::Step;
    }
    if (!selected.empty() && std::holds_alternative<spirv::InstructionId>(workspace_.selection())) {
        marks[shownLineOf(selected.front())] = Mark::Selected;
    }
    marks.erase(0);
    shownEditor().setMarks(std::move(marks));
}

void SourcePane::setCosts(std::vector<std::pair<spirv::InstructionId, std::uint64_t>> costs) {
    costs_ = std::move(costs);
    showCosts();
    showState();
}

void SourcePane::showCosts() {
    std::map<int, std::uint64_t> byLine;
    for (const auto& [instruction, cost] : costs_) {
        byLine[shownLineOf(instruction)] += cost;
    }
    byLine.erase(0);
    shownEditor().setCosts(std::move(byLine));
}

void SourcePane::showMessages() {
    std::vector<Diagnostic> messages = showsFile() ? errors_ : std::vector<Diagnostic>();
    for (Diagnostic message : messages.empty() ? workspace_.diagnostics() : std::span<const Diagnostic>()) {
        const int line =
            showsFile() ? change_.lineAfter(static_cast<int>(message.line)) : shownLineOf(message.instruction);
        if (line > 0 || (showsFile() && message.line == 0)) {
            message.line = static_cast<std::uint32_t>(line);
            messages.push_back(std::move(message));
        }
    }
    for (Diagnostic finding : errors_.empty() ? findings_ : std::vector<Diagnostic>()) {
        finding.line = static_cast<std::uint32_t>(shownLineOf(finding.instruction));
        if (finding.line > 0) {
            messages.push_back(std::move(finding));
        }
    }
    shownEditor().setMessages(messages);
    showState();
}

void SourcePane::showState() {
    QStringList parts;
    if (const auto count = std::ranges::count(errors_, Severity::Error, &Diagnostic::severity); count > 0) {
        parts << (count == 1 ? tr("1 error") : tr("%1 errors").arg(count));
    }
    if (workspace_.isStale()) {
        parts << tr("views are stale");
    }
    if (hasUnsavedEdits_) {
        parts << tr("not saved");
    }
    if (!showsFile()) {
        parts << tr("read-only: not the open file");
    }
    if (!costs_.empty()) {
        parts << tr("estimated cycles at the right");
    }
    state_->setText(parts.join(QStringLiteral(" · ")));
    picker_->setVisible(hasText());
    state_->setVisible(hasText());
    footer_->setVisible(hasText() || !notice().isEmpty());
}

void SourcePane::goToNextMessage() {
    if (!errors_.empty() && hasFile_ && !showsFile()) {
        showText(0);
    }
    std::vector<Diagnostic> messages = shownEditor().messages();
    std::ranges::sort(messages, {}, &Diagnostic::line);
    const auto next = std::ranges::upper_bound(messages, static_cast<std::uint32_t>(shownEditor().cursorLine()), {},
                                               &Diagnostic::line);
    if (!messages.empty()) {
        shownEditor().placeCursor(static_cast<int>((next == messages.end() ? messages.front() : *next).line));
        emit attentionWanted();
    }
}

} // namespace phiscope::views
