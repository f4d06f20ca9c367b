ventral_program(ventral cli ventral_web ventral_terminal ventral_media fmt::fmt PkgConfig::Drawing)
# Xlib's macros would break the files after it.
set_source_files_properties(watch/window.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
