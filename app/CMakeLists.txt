phiscope_profile(console OPTIMIZE 1 LIBRARIES Qt6::Gui HEADERS QCoreApplication QDataStream QFile QImage QProcess)

phiscope_target(phiscope_support LIBRARY PROFILE console MOC FOLDERS export files pictures worker_link
    LINK phiscope_core phiscope_gpu phiscope_graph phiscope_source phiscope_resources Qt6::Gui)
phiscope_target(phiscope_app LIBRARY PROFILE widgets MOC FOLDERS document window LINK phiscope_support phiscope_views)

phiscope_target(phiscope PROGRAM PROFILE widgets FILES main.cpp LINK phiscope_app)
phiscope_target(phiscope-cli PROGRAM PROFILE console FOLDERS cli LINK phiscope_support CLI11::CLI11)
phiscope_target(phiscope-worker PROGRAM PROFILE console FOLDERS worker LINK phiscope_support phiscope_vulkan)
phiscope_target(phiscope-glslang PROGRAM PROFILE core FOLDERS glslang LINK phiscope_glslang)
phiscope_starts(phiscope phiscope-worker phiscope-glslang)
phiscope_starts(phiscope-cli phiscope-worker phiscope-glslang)
