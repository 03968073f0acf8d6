// Boxes, triangles and poses.

#include "check.h"

static const double UNIT[6] = {0, 0, 0, 1, 1, 1};
static const double FLOOR[9] = {0, 0, 0, 0, 0, 4, 4, 0, 0};  // Its front is up.
static const double BAD[9] = {0, 0, 0, 1, NAN, 1, 2, 2, 2};

static void boxes_are_made(void) {
  double box[6];
  bool hit;
  OK(tangere_aabb_from_center_size(V(1, 2, 3), V(2, 4, 8), box));
  NUMBERS(box, 0, 0, -1, 2, 4, 7);
  OK(tangere_aabb_from_points(DOUBLES(V(1, 5, 0, -1, 2, 0, 0, 3, 9), 3), box));
  NUMBERS(box, -1, 2, 0, 1, 5, 9);
  OK(tangere_aabb_union(box, UNIT, box));
  NUMBERS(box, -1, 0, 0, 1, 5, 9);
  OK(tangere_aabb_intersection(UNIT, V(3, 3, 3, 1, 0.5, 0), box, &hit));
  CHECK(hit);
  NUMBERS(box, 1, 0.5, 0, 1, 1, 1);
  OK(tangere_aabb_intersection(UNIT, V(2, 2, 2, 3, 3, 3), box, &hit));
  CHECK(!hit);

  FAILS(NUMBER, "size takes the box beyond", tangere_aabb_from_center_size(V(3e38, 0, 0), V(3e38, 0, 0), box));
  FAILS(EMPTY, "at least one point", tangere_aabb_from_points(DOUBLES(NULL, 0), box));
  FAILS(NUMBER, "vertex 1 of points", tangere_aabb_from_points(DOUBLES(BAD, 3), box));
  FAILS(NUMBER, "vertex 1 of b has y = NaN", tangere_aabb_union(UNIT, BAD, box));
  CHECK(blames("b", 4));
  FAILS(POINTER, "hit is null", tangere_aabb_intersection(UNIT, UNIT, box, NULL));
  NUMBERS(box, 0, 0, 0, 0, 0, 0);
}

static void boxes_are_tested(void) {
  bool hit;
  double distance;
  OK(tangere_aabb_intersects(UNIT, V(1, 1, 1, 2, 2, 2), &hit));
  CHECK(hit);
  OK(tangere_aabb_intersects(UNIT, V(nextafter(1, 2), 1, 1, 2, 2, 2), &hit));
  CHECK(!hit);
  OK(tangere_aabb_contains(V(0, 0, 0, 2, 2, 2), UNIT, &hit));
  CHECK(hit);
  OK(tangere_aabb_contains(UNIT, V(0, 0, 0, 2, 2, 2), &hit));
  CHECK(!hit);
  OK(tangere_aabb_contains_point(UNIT, V(1, 0.5, 0), &hit));
  CHECK(hit);
  OK(tangere_aabb_distance(UNIT, V(4, 5, 0, 9, 9, 9), &distance));
  CHECK(distance == 5);

  const uint32_t faces[6] = {TANGERE_FACE_LEFT, TANGERE_FACE_RIGHT, TANGERE_FACE_BOTTOM,
                             TANGERE_FACE_TOP,  TANGERE_FACE_BACK,  TANGERE_FACE_FRONT};
  tangere_box_contact contact;
  for (int side = 0; side < 6; side++) {
    const int axis = side / 2, sign = side % 2 ? 1 : -1;
    double other[6] = {0, 0, 0, 1, 1, 1};
    other[axis] += 0.75 * sign;
    other[axis + 3] += 0.75 * sign;
    OK(tangere_aabb_contact(UNIT, other, &contact));
    CHECK(contact.hit && contact.face == faces[side] && contact.depth == 0.25);
    CHECK(contact.normal[axis] == sign && contact.push[axis] == 0.25 * sign);
  }
  OK(tangere_aabb_contact(UNIT, V(2, 2, 2, 3, 3, 3), &contact));
  CHECK(!contact.hit && contact.face == 0);

  tangere_ray_hit seen;
  OK(tangere_aabb_cast_ray(UNIT, V(0.5, 5, 0.25, 0, -2, 0), NULL, &seen));
  CHECK(seen.hit && seen.front_face && seen.t == 2 && seen.body == 0 && seen.piece == TANGERE_NONE);
  NUMBERS(seen.point, 0.5, 1, 0.25);
  NUMBERS(seen.normal, 0, 1, 0);

  FAILS(POINTER, "a is null", tangere_aabb_intersects(NULL, UNIT, &hit));
  CHECK(blames("a", -1));
  FAILS(POINTER, "b is null", tangere_aabb_contains(UNIT, NULL, &hit));
  FAILS(NUMBER, "point has z = inf", tangere_aabb_contains_point(UNIT, V(0, 0, INFINITY), &hit));
  FAILS(NUMBER, "x = 1e39", tangere_aabb_distance(UNIT, V(1e39, 0, 0, 0, 0, 0), &distance));
  FAILS(POINTER, "contact is null", tangere_aabb_contact(UNIT, UNIT, NULL));
  FAILS(NUMBER, "direction of zero", tangere_aabb_cast_ray(UNIT, V(1, 1, 1, 0, 0, 0), NULL, &seen));
}

static void triangles_are_measured(void) {
  const double raised[9] = {1, 3, 1, 1, 5, 0, 1, 5, 2};
  double box[6], number, normal[3];
  OK(tangere_triangle_bounds(FLOOR, box));
  NUMBERS(box, 0, 0, 0, 4, 0, 4);
  OK(tangere_triangle_area(FLOOR, &number));
  CHECK(number == 8);
  OK(tangere_triangle_normal(FLOOR, normal));
  NUMBERS(normal, 0, 1, 0);
  OK(tangere_triangle_normal(V(0, 0, 0, 1, 1, 1, 2, 2, 2), normal));
  NUMBERS(normal, 0, 0, 0);
  OK(tangere_triangle_distance(FLOOR, raised, &number));
  NEAR(number, 3);

  tangere_closest_points pair;
  tangere_closest_point closest;
  OK(tangere_triangle_closest_points(FLOOR, raised, &pair));
  NEAR(pair.distance, 3);
  NUMBERS(pair.points[0], 1, 0, 1);
  NUMBERS(pair.points[1], 1, 3, 1);
  OK(tangere_triangle_closest_point(FLOOR, V(-3, 4, 2), &closest));
  NEAR(closest.distance, 5);
  NUMBERS(closest.point, 0, 0, 2);

  FAILS(NUMBER, "vertex 1 of triangle", tangere_triangle_bounds(BAD, box));
  FAILS(POINTER, "area is null", tangere_triangle_area(FLOOR, NULL));
  FAILS(POINTER, "triangle is null", tangere_triangle_normal(NULL, normal));
  FAILS(NUMBER, "vertex 1 of a", tangere_triangle_distance(BAD, FLOOR, &number));
  FAILS(NUMBER, "vertex 1 of b", tangere_triangle_closest_points(FLOOR, BAD, &pair));
  FAILS(NUMBER, "point has y", tangere_triangle_closest_point(FLOOR, BAD + 3, &closest));
}

static void triangles_are_tested(void) {
  const double spike[9] = {1, 0, 1, 1, 2, 0, 1, 2, 2}, above[9] = {1, 1e-300, 1, 1, 2, 0, 1, 2, 2};
  bool hit;
  OK(tangere_triangle_contains_point(FLOOR, V(2, 0, 2), &hit));
  CHECK(hit);
  OK(tangere_triangle_contains_point(FLOOR, V(2, 0, nextafter(2, 3)), &hit));
  CHECK(!hit);
  OK(tangere_triangle_intersects_segment(FLOOR, V(1, 2, 1, 1, 0, 1), &hit));
  CHECK(hit);
  OK(tangere_triangle_intersects_segment(FLOOR, V(1, 2, 1, 1, 1, 1), &hit));
  CHECK(!hit);
  OK(tangere_triangle_intersects(FLOOR, spike, &hit));
  CHECK(hit);
  OK(tangere_triangle_intersects(FLOOR, above, &hit));
  CHECK(!hit);

  tangere_intersection shared;
  OK(tangere_triangle_intersection(FLOOR, above, &shared));
  CHECK(shared.count == 0);
  OK(tangere_triangle_intersection(FLOOR, spike, &shared));
  CHECK(shared.count == 1);
  NUMBERS(shared.points[0], 1, 0, 1);
  OK(tangere_triangle_intersection(FLOOR, V(1, -1, 1, 1, 1, 0, 1, 1, 2), &shared));
  CHECK(shared.count == 2);
  NEAR(fabs(shared.points[0][2] - shared.points[1][2]), 1);
  OK(tangere_triangle_intersection(FLOOR, V(3, 0, 3, -1, 0, 3, 3, 0, -1), &shared));
  CHECK(shared.count == 6);

  FAILS(POINTER, "point is null", tangere_triangle_contains_point(FLOOR, NULL, &hit));
  FAILS(NUMBER, "vertex 1 of segment", tangere_triangle_intersects_segment(FLOOR, BAD, &hit));
  FAILS(NUMBER, "vertex 1 of b has y = NaN", tangere_triangle_intersects(FLOOR, BAD, &hit));
  FAILS(POINTER, "intersection is null", tangere_triangle_intersection(FLOOR, FLOOR, NULL));
}

static void rays_take_options(void) {
  const double up[6] = {1, -4, 1, 0, 2, 0}, down[6] = {1, 4, 1, 0, -2, 0};
  tangere_ray_options options;
  tangere_ray_hit seen;
  OK(tangere_ray_options_defaults(&options, sizeof options));
  CHECK(options.struct_size == sizeof options && !options.front_faces_only && isinf(options.max_t));
  OK(tangere_triangle_cast_ray(FLOOR, up, &options, &seen));
  CHECK(seen.hit && !seen.front_face && seen.t == 2 && seen.normal[1] == -1);
  options.front_faces_only = 256;  // Anything but zero is true.
  OK(tangere_triangle_cast_ray(FLOOR, up, &options, &seen));
  CHECK(!seen.hit && isinf(seen.t) && seen.triangle == TANGERE_NONE);
  options.max_t = 2;
  OK(tangere_triangle_cast_ray(FLOOR, down, &options, &seen));
  CHECK(seen.hit && seen.front_face);
  options.max_t = 1.5;
  OK(tangere_triangle_cast_ray(FLOOR, down, &options, &seen));
  CHECK(!seen.hit);

  options.max_t = NAN;
  FAILS(NUMBER, "max_t is NaN", tangere_triangle_cast_ray(FLOOR, down, &options, &seen));
  FAILS(POINTER, "options is null", tangere_ray_options_defaults(NULL, sizeof options));
}

static void poses_are_made(void) {
  const double quarter = acos(0);
  double pose[16], other[16], point[3];
  OK(tangere_pose_new(V(10, 0, 0), V(0, 1, 0, 1), pose));
  NUMBERS(pose, 0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 10, 0, 0, 1);
  OK(tangere_pose_with_scale(pose, V(2, 1, 1), pose));
  OK(tangere_pose_transform_point(pose, V(1, 0, 0), point));
  NUMBERS(point, 10, 0, -2);
  OK(tangere_pose_inverse(pose, other));
  OK(tangere_pose_transform_point(other, point, point));
  NUMBERS(point, 1, 0, 0);

  OK(tangere_pose_from_translation(V(1, 2, 3), pose));
  CHECK(are_near(pose, AT(1, 2, 3), 16));
  OK(tangere_pose_from_axis_angle(V(0, 0, 5), quarter, other));
  OK(tangere_pose_multiply(other, pose, pose));
  NUMBERS(pose, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, -2, 1, 3, 1);
  OK(tangere_pose_interpolate(AT(0, 0, 0), pose, 1.0 / 3, pose));
  NUMBERS(pose, sqrt(0.75), 0.5, 0, 0, -0.5, sqrt(0.75), 0, 0, 0, 0, 1, 0, -2.0 / 3, 1.0 / 3, 1, 1);

  FAILS(NUMBER, "rotation is zero", tangere_pose_new(V(0, 0, 0), V(0, 0, 0, 0), pose));
  FAILS(NUMBER, "rotation[3] is NaN", tangere_pose_new(V(0, 0, 0), V(0, 0, 0, NAN), pose));
  FAILS(NUMBER, "translation has x", tangere_pose_from_translation(V(NAN, 0, 0), pose));
  FAILS(NUMBER, "axis is zero", tangere_pose_from_axis_angle(V(0, 0, 0), 1, pose));
  FAILS(NUMBER, "radians is inf", tangere_pose_from_axis_angle(V(1, 0, 0), INFINITY, pose));
  FAILS(NUMBER, "child takes the pose beyond", tangere_pose_multiply(AT(3e38, 0, 0), AT(3e38, 0, 0), pose));
  FAILS(NUMBER, "fraction is NaN", tangere_pose_interpolate(pose, pose, NAN, other));
  FAILS(NUMBER, "pose[13] is NaN", tangere_pose_transform_point(AT(0, NAN, 0), point, point));
  FAILS(POINTER, "scale is null", tangere_pose_with_scale(pose, NULL, pose));
  OK(tangere_pose_with_scale(AT(0, 0, 0), V(1, 0, 1), pose));
  FAILS(NUMBER, "no inverse", tangere_pose_inverse(pose, other));
}

static void row_vector_matrices_pass_as_they_are(void) {
  const float rows[4][4] = {{1, 2, 3, 0}, {4, 5, 6, 0}, {7, 8, 0, 0}, {9, 10, 11, 1}};
  const double row[4] = {2, 3, 5, 1};
  double pose[16], point[3], expected[4] = {0, 0, 0, 0};
  float transposed[4][4];
  for (int i = 0; i < 16; i++) {
    expected[i % 4] += row[i / 4] * rows[i / 4][i % 4];
    transposed[i % 4][i / 4] = rows[i / 4][i % 4];
  }
  OK(tangere_pose_from_matrix(rows, TANGERE_F32, pose));
  OK(tangere_pose_transform_point(pose, row, point));
  CHECK(are_near(point, expected, 3));
  FAILS(NUMBER, "elements 12 to 14", tangere_pose_from_matrix(transposed, TANGERE_F32, pose));
  FAILS(UNSUPPORTED, "scalar type of matrix is 3", tangere_pose_from_matrix(rows, TANGERE_U16, pose));
}

void test_values(void) {
  boxes_are_made();
  boxes_are_tested();
  triangles_are_measured();
  triangles_are_tested();
  rays_take_options();
  poses_are_made();
  row_vector_matrices_pass_as_they_are();
}
