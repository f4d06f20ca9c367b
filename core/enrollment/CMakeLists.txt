ventral_library(enrollment ventral_cortex ventral_media ventral_numeric OpenCV::video OpenCV::calib3d)
ventral_embed(patches/patch_reader.cc VENTRAL_PATCH_STATISTICS models/patches.safetensors)
# It includes itself once for each instruction set.
set_source_files_properties(patches/rows.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Another project's program does not lie in the installation, and so cannot find it by itself.
target_compile_definitions(ventral_enrollment INTERFACE
  $<INSTALL_INTERFACE:VENTRAL_DINOV2="$<INSTALL_PREFIX>/share/ventral/dinov2-small">)
