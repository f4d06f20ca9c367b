ventral_program(ventral cli ventral_web ventral_media fmt::fmt PkgConfig::Drawing)
