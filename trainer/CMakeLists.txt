add_subdirectory(evaluation)
add_subdirectory(reproduction)
ventral_program(ventral-trainer trainer
  ventral_reproduction ventral_terminal fmt::fmt)
