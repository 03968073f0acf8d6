// What the benchmark hands to a peer, and how a peer exports a row.
#pragma once
#include <cstddef>
#include <cstdint>

struct Input {
  const double *vertices;  // three numbers each
  std::size_t vertex_count;
  const std::uint32_t *triangles;  // three indices each
  std::size_t triangle_count;
  const double *queries;  // laid out as the row says
  std::size_t query_count;
};

// A row is a type whose constructor takes an Input and is not timed, and whose `run` is timed and
// writes one number for each query.
#define EXPORT_ROW(name, Row)                                                                    \
  extern "C" void *name##_prepare(const Input *input) { return new Row(*input); }                \
  extern "C" void name##_run(void *row, double *answers) { static_cast<Row *>(row)->run(answers); } \
  extern "C" void name##_release(void *row) { delete static_cast<Row *>(row); }
