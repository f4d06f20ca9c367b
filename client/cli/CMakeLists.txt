ventral_program(ventral cli ventral_client ventral_media fmt::fmt)
