ventral_program(ventral-trainer trainer ventral_enrollment ventral_learning ventral_client fmt::fmt)
