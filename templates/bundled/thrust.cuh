// Thrust: its containers, iterators and algorithms.
#pragma once
#include <uncuda/thrust/ordering.hpp>
#include <uncuda/thrust/reductions.hpp>
#include <uncuda/thrust/scans.hpp>
#include <uncuda/thrust/selections.hpp>
#include <uncuda/thrust/transformations.hpp>
#include <uncuda/thrust/vectors.hpp>
