ventral_library(learning ventral_recognition ventral_media Eigen3::Eigen)
