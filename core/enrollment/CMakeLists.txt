ventral_library(enrollment ventral_media OpenCV::video OpenCV::calib3d)
