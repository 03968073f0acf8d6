// Making shapes.

#include "check.h"

// Checks a new shape's box and its distance from (3, 4, 12), which tell the kinds apart, and
// destroys it.
#define MADE(call, distance, ...)                                       \
  do {                                                                  \
    tangere_shape *made = NULL;                                         \
    double box[6], gap;                                                 \
    OK(call);                                                           \
    OK(tangere_posed_bounds(POSED(made, 0, 0, 0), box));                \
    NUMBERS(box, __VA_ARGS__);                                          \
    OK(tangere_posed_signed_distance(POSED(made, 0, 0, 0), V(3, 4, 12), &gap)); \
    CHECK(fabs(gap - (distance)) < 1e-6);                               \
    tangere_shape_destroy(made);                                        \
  } while (0)

static void convex_shapes_have_their_sizes(void) {
  const double aside = hypot(3, 12), rod[6] = {0, -2, 0, 0, 2, 0};
  MADE(tangere_shape_point(V(3, 0, 12), &made), 4, 3, 0, 12, 3, 0, 12);
  MADE(tangere_shape_segment(V(0, 0, 0, 0, 9, 0), &made), aside, 0, 0, 0, 0, 9, 0);
  MADE(tangere_shape_triangle(V(0, 0, 0, 9, 0, 0, 0, 8, 0), &made), 12, 0, 0, 0, 9, 8, 0);
  MADE(tangere_shape_sphere(2, &made), 11, -2, -2, -2, 2, 2, 2);
  MADE(tangere_shape_cuboid(V(6, 8, 2), &made), 11, -3, -4, -1, 3, 4, 1);
  MADE(tangere_shape_capsule(1, 4, &made), hypot(aside, 3) - 1, -1, -2, -1, 1, 2, 1);
  MADE(tangere_shape_cylinder(1, 4, &made), hypot(aside - 1, 2), -1, -2, -1, 1, 2, 1);
  MADE(tangere_shape_cone(1, 4, &made), (4 * aside + 2) / sqrt(17), -1, -2, -1, 1, 2, 1);
  MADE(tangere_shape_convex_hull(DOUBLES(CUBE_CORNERS, 8), &made), sqrt(134), -1, -1, -1, 1, 1, 1);
  MADE(tangere_shape_fit_cuboid(DOUBLES(CUBE_CORNERS, 8), &made), sqrt(134), -1, -1, -1, 1, 1, 1);
  MADE(tangere_shape_fit_sphere(DOUBLES(rod, 2), &made), 11, -2, -2, -2, 2, 2, 2);
  MADE(tangere_shape_fit_capsule(DOUBLES(rod, 2), &made), hypot(aside, 2), 0, -2, 0, 0, 2, 0);

  tangere_shape *shape = sphere(1);
  MADE(tangere_shape_rounded(shape, 2, &made), 10, -3, -3, -3, 3, 3, 3);
  MADE(tangere_shape_clone(shape, &made), 12, -1, -1, -1, 1, 1, 1);
  CALL(tangere_shape_destroy(shape));
  tangere_shape_destroy(NULL);

  double height;
  OK(tangere_shape_half_space(V(0, 2, 0), &shape));
  OK(tangere_posed_signed_distance(POSED(shape, 0, 0, 0), V(99, -7, 0), &height));
  NEAR(height, -7);
  tangere_shape_destroy(shape);
}

static void bad_shapes_are_refused(void) {
  const double bad[9] = {0, 0, 0, 1, 1, 1, 2, 2, NAN};
  tangere_shape *cube = solid_cube(), *shape = cube;
  FAILS(NUMBER, "position has z", tangere_shape_point(bad + 6, &shape));
  FAILS(POINTER, "segment is null", tangere_shape_segment(NULL, &shape));
  FAILS(NUMBER, "vertex 2 of triangle", tangere_shape_triangle(bad, &shape));
  FAILS(NUMBER, "radius is -1", tangere_shape_sphere(-1, &shape));
  FAILS(POINTER, "shape is null", tangere_shape_sphere(1, NULL));
  FAILS(NUMBER, "size[1]", tangere_shape_cuboid(V(1, -1, 1), &shape));
  CHECK(blames("size", 1));
  FAILS(NUMBER, "height", tangere_shape_capsule(1, 1, &shape));
  FAILS(NUMBER, "height is NaN", tangere_shape_cylinder(1, NAN, &shape));
  FAILS(NUMBER, "radius is inf", tangere_shape_cone(INFINITY, 1, &shape));
  FAILS(NUMBER, "normal is zero", tangere_shape_half_space(bad, &shape));
  FAILS(EMPTY, "", tangere_shape_convex_hull(DOUBLES(NULL, 0), &shape));
  CHECK(blames("vertices", -1));
  FAILS(NUMBER, "vertices[2] has z", tangere_shape_fit_cuboid(DOUBLES(bad, 3), &shape));
  FAILS(POINTER, "vertices is null", tangere_shape_fit_sphere(DOUBLES(NULL, 3), &shape));
  FAILS(UNSUPPORTED, "scalar type of vertices", tangere_shape_fit_capsule(ONE(bad, 1), &shape));
  FAILS(SHAPE, "solid", tangere_shape_rounded(cube, 1, &shape));
  FAILS(POINTER, "not a handle", tangere_shape_clone((tangere_shape *)((char *)cube + 1), &shape));
  CHECK(shape == cube);
  tangere_shape_destroy(cube);
}

static void is_the_cube(tangere_shape *shape, bool expected_solid) {
  size_t count;
  bool is_solid;
  OK(tangere_shape_is_solid(shape, &is_solid));
  OK(tangere_shape_triangle_count(shape, &count));
  CHECK(is_solid == expected_solid && count == 12);
  for (uint32_t id = 0; id < 12; id++) {
    double triangle[9];
    OK(tangere_shape_triangle_at(shape, id, triangle));
    for (uint32_t corner = 0; corner < 3; corner++) {
      CHECK(are_near(triangle + 3 * corner, CUBE_CORNERS + 3 * CUBE_INDICES[3 * id + corner], 3));
    }
  }
  tangere_shape_destroy(shape);
}

static void meshes_read_any_layout(void) {
  double unindexed[36 * 3];
  unsigned char floats[1 + 7 * 13 + 12], shorts[1 + 36 * 2], longs[1 + 36 * 4];
  for (size_t i = 0; i < 36; i++) {
    const uint16_t index = (uint16_t)CUBE_INDICES[i];
    memcpy(unindexed + 3 * i, CUBE_CORNERS + 3 * index, 3 * sizeof(double));
    memcpy(shorts + 1 + 2 * i, &index, 2);
    memcpy(longs + 1 + 4 * i, CUBE_INDICES + i, 4);
  }
  for (size_t i = 0; i < 24; i++) {
    const float number = (float)CUBE_CORNERS[i];
    memcpy(floats + 1 + i / 3 * 13 + i % 3 * 4, &number, 4);
  }
  const tangere_vertices odd = {floats + 1, 8, 13, TANGERE_F32};
  tangere_shape *shape = NULL;
  OK(tangere_shape_mesh(odd, (tangere_indices){shorts + 1, 36, TANGERE_U16}, &shape));
  is_the_cube(shape, false);
  OK(tangere_shape_solid(odd, (tangere_indices){longs + 1, 36, TANGERE_U32}, &shape));
  is_the_cube(shape, true);
  OK(tangere_shape_solid(DOUBLES(unindexed, 36), NO_INDICES, &shape));
  is_the_cube(shape, true);
  is_the_cube(solid_cube(), true);
}

static void bad_meshes_are_refused(void) {
  const tangere_vertices corners = DOUBLES(CUBE_CORNERS, 8);
  const tangere_indices all = {CUBE_INDICES, 36, TANGERE_U32};
  tangere_shape *shape = NULL;
  FAILS(INDEX, "triangle 2 uses vertex 7", tangere_shape_mesh(DOUBLES(CUBE_CORNERS, 7), all, &shape));
  CHECK(blames("triangles", 2));
  FAILS(OPEN, "edge", tangere_shape_solid(corners, (tangere_indices){CUBE_INDICES, 33, TANGERE_U32}, &shape));
  FAILS(LENGTH, "middle of triangle 2", tangere_shape_mesh(corners, NO_INDICES, &shape));
  FAILS(UNSUPPORTED, "of triangles is 0", tangere_shape_mesh(corners, (tangere_indices){CUBE_INDICES, 36, 0}, &shape));
  FAILS(POINTER, "triangles is null", tangere_shape_mesh(corners, (tangere_indices){NULL, 3, TANGERE_U16}, &shape));
  FAILS(EMPTY, "triangle", tangere_shape_mesh(corners, (tangere_indices){NULL, 0, TANGERE_U16}, &shape));
  FAILS(LENGTH, "overflows", tangere_shape_mesh(corners, (tangere_indices){CUBE_INDICES, SIZE_MAX, TANGERE_U32}, &shape));
  FAILS(LENGTH, "overflows", tangere_shape_mesh(DOUBLES(CUBE_CORNERS, SIZE_MAX / 24 + 2), all, &shape));
  CHECK(shape == NULL);

  size_t count;
  bool is_solid;
  FAILS(POINTER, "shape is null", tangere_shape_is_solid(NULL, &is_solid));
  FAILS(POINTER, "shape is null", tangere_shape_triangle_count(NULL, &count));
  FAILS(POINTER, "shape is null", tangere_shape_piece_count(NULL, &count));
}

static void meshes_take_new_vertices(void) {
  const double apart[18] = {0, 0, 0, 4, 0, 0, 0, 0, 4, 1, 1, 1, 1, 3, 0, 1, 3, 2};
  const double crossed[18] = {0, 0, 0, 4, 0, 0, 0, 0, 4, 1, -1, 1, 1, 1, 0, 1, 1, 2};
  tangere_shape *before = NULL, *after = NULL;
  tangere_triangle_pair pair;
  size_t count;
  OK(tangere_shape_mesh(DOUBLES(apart, 6), NO_INDICES, &before));
  OK(tangere_shape_with_vertices(before, DOUBLES(crossed, 6), &after));
  OK(tangere_shape_self_intersections(before, &pair, 1, &count));
  CHECK(count == 0);
  OK(tangere_shape_self_intersections(after, &pair, 1, &count));
  CHECK(count == 1 && pair.triangles[0] == 0 && pair.triangles[1] == 1);

  OK(tangere_shape_open_edge_count(after, &count));
  CHECK(count == 6);

  tangere_shape *ball = sphere(1);
  FAILS(SHAPE, "not a mesh or solid", tangere_shape_open_edge_count(ball, &count));
  tangere_shape_destroy(ball);
  FAILS(POINTER, "pairs is null", tangere_shape_self_intersections(after, NULL, 1, &count));
  FAILS(LENGTH, "vertices", tangere_shape_with_vertices(before, DOUBLES(crossed, 3), &after));
  tangere_shape_destroy(before);
  tangere_shape_destroy(after);
}

static void heightfields_have_holes(void) {
  const float heights[6] = {0, 2, 4, 0, 2, 4};
  const uint8_t holes[2] = {0, 7};
  const double size[2] = {4, 10};
  tangere_shape *shape = NULL;
  tangere_ray_hit seen;
  double triangle[9];
  OK(tangere_shape_heightfield(V(0, 2, 4, 0, 2, 4), TANGERE_F64, 3, 2, size, NULL, &shape));
  OK(tangere_posed_cast_ray(POSED(shape, 0, 0, 0), V(1, 9, 4, 0, -1, 0), NULL, &seen));
  CHECK(seen.t == 6 && seen.triangle / 2 == 1);
  tangere_shape_destroy(shape);
  OK(tangere_shape_heightfield(heights, TANGERE_F32, 3, 2, size, holes, &shape));
  OK(tangere_posed_cast_ray(POSED(shape, 0, 0, 0), V(1, 9, 4, 0, -1, 0), NULL, &seen));
  CHECK(!seen.hit);
  OK(tangere_posed_cast_ray(POSED(shape, 0, 0, 0), V(-1, 9, 4, 0, -1, 0), NULL, &seen));
  CHECK(seen.t == 8);

  FAILS(INDEX, "no triangle 2", tangere_shape_triangle_at(shape, 2, triangle));
  FAILS(LENGTH, "overflows", tangere_shape_heightfield(heights, TANGERE_F32, SIZE_MAX, 2, size, NULL, &shape));
  FAILS(EMPTY, "2 heights each way", tangere_shape_heightfield(heights, TANGERE_F32, 0, 2, size, holes, &shape));
  CHECK(blames("columns", -1));
  FAILS(EMPTY, "rows is 1", tangere_shape_heightfield(heights, TANGERE_F32, 3, 1, size, NULL, &shape));
  CHECK(blames("rows", -1));
  FAILS(NUMBER, "heights[3]", tangere_shape_heightfield(V(0, 0, 0, NAN), TANGERE_F64, 2, 2, size, NULL, &shape));
  tangere_shape_destroy(shape);
}

static void compounds_outlive_their_parts(void) {
  tangere_shape *ball = sphere(1), *pair = NULL;
  tangere_posed parts[2] = {{ball, TANGERE_TRANSLATION(-5, 0, 0)}, {ball, TANGERE_TRANSLATION(5, 0, 0)}};
  OK(tangere_shape_compound(parts, 2, &pair));
  parts[1].shape = NULL;
  FAILS(POINTER, "parts[1]: shape is null", tangere_shape_compound(parts, 2, &pair));
  CHECK(blames("parts", 1));
  tangere_shape_destroy(ball);

  size_t count;
  tangere_posed piece;
  tangere_closest_point closest;
  double box[6];
  OK(tangere_shape_piece_count(pair, &count));
  OK(tangere_posed_closest_point(POSED(pair, 0, 0, 0), V(9, 0, 0), &closest));
  CHECK(count == 2 && closest.piece == 1 && closest.distance == 3);
  OK(tangere_posed_piece_at(POSED(pair, 0, 2, 0), 1, &piece));
  OK(tangere_posed_bounds(&piece, box));
  NUMBERS(box, 4, 1, -1, 6, 3, 1);
  FAILS(INDEX, "no piece 2", tangere_posed_piece_at(POSED(pair, 0, 0, 0), 2, &piece));

  for (int depth = 2; depth <= 32; depth++) {
    tangere_shape *inner = pair;
    OK(tangere_shape_compound(POSED(inner, 0, 0, 0), 1, &pair));
    tangere_shape_destroy(inner);
  }
  FAILS(LIMIT, "32 deep", tangere_shape_compound(POSED(pair, 0, 0, 0), 1, &pair));
  tangere_shape_destroy(pair);
}

static void lists_report_the_room_they_need(void) {
  tangere_shape *box = NULL;
  double corners[9 * 3];
  size_t count = 0;
  OK(tangere_shape_cuboid(V(2, 4, 6), &box));
  OK(tangere_shape_corners(box, NULL, 0, &count));
  CHECK(count == 8);
  for (size_t capacity = 0; capacity <= 9; capacity++) {
    memset(corners, 0, sizeof corners);
    if (capacity < 8) {
      FAILS(CAPACITY, "but there are 8", tangere_shape_corners(box, corners, capacity, &count));
    } else {
      OK(tangere_shape_corners(box, corners, capacity, &count));
    }
    CHECK(count == 8);
    for (size_t i = 0; i < 27; i++) CHECK(fabs(corners[i]) == (i < 3 * capacity && i < 24 ? i % 3 + 1 : 0));
  }

  uint32_t edges[2 * 12];
  double total = 0;
  OK(tangere_shape_edges(box, edges, 12, &count));
  for (size_t i = 0; i < 3 * count; i++) {
    total += fabs(corners[3 * edges[i / 3 * 2] + i % 3] - corners[3 * edges[i / 3 * 2 + 1] + i % 3]);
  }
  CHECK(count == 12 && total == 4 * (2 + 4 + 6));
  FAILS(CAPACITY, "edges has room for 11", tangere_shape_edges(box, edges, 11, &count));
  FAILS(POINTER, "count is null", tangere_shape_corners(box, corners, 8, NULL));
  FAILS(LENGTH, "overflows", tangere_shape_corners(box, corners, SIZE_MAX, &count));
  tangere_shape_destroy(box);
}

void test_shapes(void) {
  convex_shapes_have_their_sizes();
  bad_shapes_are_refused();
  meshes_read_any_layout();
  bad_meshes_are_refused();
  meshes_take_new_vertices();
  heightfields_have_holes();
  compounds_outlive_their_parts();
  lists_report_the_room_they_need();
}
