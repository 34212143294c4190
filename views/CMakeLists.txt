phiscope_profile(widgets OPTIMIZE 1 LIBRARIES Qt6::Widgets
    HEADERS QAbstractItemModel QAction QApplication QBoxLayout QGraphicsItem QGraphicsView QKeyEvent QLabel QMenu
        QPainter QPainterPath QStyledItemDelegate QTimer QTreeView QWidget)

phiscope_target(phiscope_views LIBRARY PROFILE widgets MOC FOLDERS .
    LINK phiscope_core phiscope_gpu phiscope_graph phiscope_resources Qt6::Svg Qt6::Widgets)
