#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

// Small operations on masks, which are CV_8UC1 with 255 on the object and 0 off it.
namespace ventral {

// One mask for each of a run of pictures. A blank one means that the object was not found there.
using Masks = std::vector<cv::Mat>;

cv::Mat Grow(const cv::Mat& mask, int radius);
cv::Mat Shrink(const cv::Mat& mask, int radius);
cv::Mat FillHoles(const cv::Mat& mask);
cv::Mat FillHull(const cv::Mat& mask);

// The connected part with the greatest sum of `weight`, which is CV_32FC1.
cv::Mat HeaviestPart(const cv::Mat& mask, const cv::Mat& weight);

// The connected parts with at least `share` of the largest one's area.
cv::Mat LargeParts(const cv::Mat& mask, double share);

// The connected parts that have a pixel in `other`.
cv::Mat PartsThatMeet(const cv::Mat& mask, const cv::Mat& other);

cv::Mat BoxMask(cv::Size size, cv::Rect box);

// CV_32FC1: 0 outside the mask, and 1 where it is deepest.
cv::Mat Depth(const cv::Mat& mask);

// A band of `width` pixels along the edges of the picture.
cv::Mat BorderBand(cv::Size size, int width);

// Whether the mask runs along the picture's edge for a good part of its own width or height.
bool CutByEdge(const cv::Mat& mask);

// A shape between an ellipse and a rectangle that touches all four sides of `box`.
cv::Mat RoundedMask(cv::Size size, cv::Rect box);

// CV_32FC1: 1 in the middle of the picture, and e^-falloff in the middle of its edges.
cv::Mat Centrality(cv::Size size, float falloff);

// CV_32FC1: the share of each pixel that the mask covers, at another size.
cv::Mat AsWeights(const cv::Mat& mask, cv::Size size);

// The share of the picture that the mask covers, or of the mask `within`.
double Coverage(const cv::Mat& mask);
double Coverage(const cv::Mat& mask, const cv::Mat& within);

// Resizes a mask without leaving steps in its outline.
cv::Mat ResizeMask(const cv::Mat& mask, cv::Size size);

// The box in a picture of size `to` that covers `box` in the same picture at size `from`.
cv::Rect ScaleBox(cv::Rect box, cv::Size from, cv::Size to);

// The box with `margin` pixels added on each side, as far as the picture goes.
cv::Rect PadBox(cv::Rect box, int margin, cv::Size size);

}  // namespace ventral
