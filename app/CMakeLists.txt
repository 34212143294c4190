phiscope_profile(console OPTIMIZE 1 LIBRARIES Qt6::Gui HEADERS QCoreApplication QDataStream QFile QImage QProcess)

phiscope_target(phiscope_support LIBRARY PROFILE console MOC FOLDERS export files pictures worker_link
    LINK phiscope_core phiscope_gpu phiscope_graph phiscope_source phiscope_resources Qt6::Gui)
phiscope_target(phiscope_app LIBRARY PROFILE widgets MOC FOLDERS document window LINK phiscope_support phiscope_views)

phiscope_target(phiscope PROGRAM PROFILE widgets FILES main.cpp LINK phiscope_app)
phiscope_target(phiscope-worker PROGRAM PROFILE console FOLDERS worker LINK phiscope_support phiscope_vulkan)
phiscope_target(phiscope-glslang PROGRAM PROFILE core FOLDERS glslang LINK phiscope_glslang)
phiscope_starts(phiscope phiscope-worker phiscope-glslang)

# The command line starts without Qt. The files that are not named here make the part that it loads when it needs Qt.
set(commonToBothParts batch input input_file output qt_part_loader)
set(withoutQt emit_command grade_command main stats_command why_command)
string(JOIN | notInQtPart ${commonToBothParts} ${withoutQt})
list(TRANSFORM commonToBothParts REPLACE ".+" "cli/\\0.cpp")
list(TRANSFORM withoutQt REPLACE ".+" "cli/\\0.cpp")

phiscope_profile(command OPTIMIZE 1)
phiscope_target(phiscope_cli_common LIBRARY PROFILE command FILES ${commonToBothParts}
    LINK phiscope_gpu phiscope_source ${CMAKE_DL_LIBS})
phiscope_target(phiscope-cli PROGRAM PROFILE command FILES ${withoutQt} LINK phiscope_cli_common CLI11::CLI11)
phiscope_target(cli-qt MODULE PROFILE console FOLDERS cli EXCEPT "^cli/(${notInQtPart})\\.cpp"
    LINK phiscope_cli_common phiscope_support)
# Its copy of the core library stays its own, so a plug-in's copy is never bound to it.
target_link_options(cli-qt PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/cli/qt_part.map)
phiscope_starts(phiscope-cli cli-qt phiscope-worker phiscope-glslang)
