// The queries of a shape in a pose.

#include "check.h"

// Triangle 6 is the half of the cube's top where z > x.
static void pairs_are_measured(const tangere_posed *cube, const tangere_shape *ball) {
  const tangere_posed *above = POSED(ball, -0.5, 4, 0.5), *sunk = POSED(ball, -0.5, 1.75, 0.5);
  bool hit;
  double distance;
  OK(tangere_posed_intersects(cube, sunk, &hit));
  CHECK(hit);
  OK(tangere_posed_intersects(cube, above, &hit));
  CHECK(!hit);
  OK(tangere_posed_is_within(cube, above, 2.01, &hit));
  CHECK(hit);
  OK(tangere_posed_is_within(cube, above, 1.99, &hit));
  CHECK(!hit);
  OK(tangere_posed_distance(cube, above, &distance));
  NEAR(distance, 2);

  tangere_closest_points closest;
  OK(tangere_posed_closest_points(cube, above, &closest));
  NEAR(closest.distance, 2);
  NUMBERS(closest.points[0], -0.5, 1, 0.5);
  NUMBERS(closest.points[1], -0.5, 3, 0.5);
  CHECK(closest.triangles[0] == 6 && closest.triangles[1] == TANGERE_NONE && closest.pieces[0] == TANGERE_NONE);

  tangere_contact contact;
  OK(tangere_posed_contact(cube, sunk, &contact));
  CHECK(contact.hit && contact.triangles[0] == 6 && contact.pieces[0] == TANGERE_NONE);
  NEAR(contact.depth, 0.25);
  NUMBERS(contact.normal, 0, 1, 0);
  NUMBERS(contact.points[1], -0.5, 0.75, 0.5);
  OK(tangere_posed_contact(cube, above, &contact));
  CHECK(!contact.hit && contact.depth == 0 && contact.triangles[0] == TANGERE_NONE);

  FAILS(POINTER, "b is null", tangere_posed_intersects(cube, NULL, &hit));
  FAILS(NUMBER, "distance is NaN", tangere_posed_is_within(cube, above, NAN, &hit));
  FAILS(POINTER, "a: shape is null", tangere_posed_distance(POSED(NULL, 0, 0, 0), cube, &distance));
  FAILS(NUMBER, "b: pose[12] is NaN", tangere_posed_closest_points(cube, POSED(ball, NAN, 0, 0), &closest));
  tangere_posed vast = {ball, TANGERE_TRANSLATION(3e38, 0, 0)};
  vast.pose[0] = 3e38;
  FAILS(NUMBER, "takes the shape beyond", tangere_posed_contact(&vast, cube, &contact));
  CHECK(blames("a", -1));

  tangere_sweep_hit impact;
  OK(tangere_posed_sweep(above, V(0, -8, 0), cube, &impact));
  CHECK(impact.hit && impact.body == 0 && impact.triangles[0] == TANGERE_NONE && impact.triangles[1] == 6);
  NEAR(impact.fraction, 0.25);
  NUMBERS(impact.point, -0.5, 1, 0.5);
  NUMBERS(impact.normal, 0, 1, 0);
  OK(tangere_posed_sweep(above, V(0, 8, 0), cube, &impact));
  CHECK(!impact.hit && impact.fraction == 1);
  OK(tangere_posed_sweep_to(above, AT(-0.5, 0, 0.5), cube, &impact));
  NEAR(impact.fraction, 0.5);
  FAILS(NUMBER, "motion has y", tangere_posed_sweep(above, V(0, NAN, 0), cube, &impact));
  FAILS(NUMBER, "end: ", tangere_posed_sweep_to(above, vast.pose, cube, &impact));
}

static void boxes_rest_on_four_points(void) {
  tangere_shape *box = NULL;
  tangere_manifold manifold;
  size_t count;
  OK(tangere_shape_cuboid(V(2, 2, 2), &box));
  const tangere_posed *lower = POSED(box, 0, 0, 0), *upper = POSED(box, 0.5, 2.25, 0);
  OK(tangere_posed_manifolds(lower, upper, 0.1, &manifold, 1, &count));
  CHECK(count == 0);
  OK(tangere_posed_manifolds(lower, upper, 0.5, &manifold, 1, &count));
  CHECK(count == 1 && manifold.count == 4 && manifold.pieces[0] == TANGERE_NONE);
  NUMBERS(manifold.normal, 0, 1, 0);
  for (int i = 0; i < 4; i++) {
    const tangere_manifold_point *point = &manifold.points[i];
    NEAR(point->depth, -0.25);
    NEAR(fabs(point->points[0][0] - 0.25), 0.75);
    NEAR(point->points[1][1], 1.25);
    CHECK(memcmp(point->features, manifold.points[(i + 1) % 4].features, sizeof point->features) != 0);
  }
  FAILS(NUMBER, "margin is NaN", tangere_posed_manifolds(lower, upper, NAN, &manifold, 1, &count));
  tangere_shape_destroy(box);
}

static void surfaces_meet_in_segments(const tangere_posed *cube) {
  tangere_shape *blade = NULL;
  tangere_triangle_pair pair;
  tangere_intersection_segment segment;
  size_t count;
  OK(tangere_shape_triangle(V(-0.5, -1, 0, -0.75, 1, 0, -0.25, 1, 0), &blade));
  const tangere_posed *stuck = POSED(blade, 0, 1, 0.5);
  OK(tangere_posed_triangle_pairs(cube, stuck, &pair, 1, &count));
  CHECK(count == 1 && pair.triangles[0] == 6 && pair.triangles[1] == 0);
  OK(tangere_posed_intersection_segments(cube, stuck, &segment, 1, &count));
  CHECK(count == 1 && segment.triangles[0] == 6 && segment.triangles[1] == 0);
  NEAR(fabs(segment.points[0][0] - segment.points[1][0]), 0.25);
  NUMBERS(segment.points[0] + 1, 1, 0.5);

  double triangle[9];
  OK(tangere_posed_triangle_at(stuck, 0, triangle));
  NUMBERS(triangle, -0.5, 0, 0.5, -0.75, 2, 0.5, -0.25, 2, 0.5);
  FAILS(INDEX, "no triangle 1", tangere_posed_triangle_at(stuck, 1, triangle));
  FAILS(CAPACITY, "pairs has room for 1", tangere_posed_triangle_pairs(cube, cube, &pair, 1, &count));
  FAILS(POINTER, "a is null", tangere_posed_intersection_segments(NULL, cube, &segment, 1, &count));
  tangere_shape_destroy(blade);
}

static void points_and_rays_probe(const tangere_posed *cube) {
  const double down[6] = {-0.5, 5, 0.5, 0, -2, 0};
  bool hit;
  double distance, box[6];
  tangere_closest_point closest;
  OK(tangere_posed_contains_point(cube, V(0.5, 0, 0), &hit));
  CHECK(hit);
  OK(tangere_posed_contains_point(cube, down, &hit));
  CHECK(!hit);
  OK(tangere_posed_signed_distance(cube, V(0.75, 0, 0), &distance));
  NEAR(distance, -0.25);
  OK(tangere_posed_closest_point(cube, down, &closest));
  CHECK(closest.distance == 4 && closest.triangle == 6 && closest.piece == TANGERE_NONE);
  NUMBERS(closest.point, -0.5, 1, 0.5);

  tangere_ray_options near;
  tangere_ray_hit hits[2];
  size_t count;
  OK(tangere_ray_options_defaults(&near, sizeof near));
  near.max_t = 1;
  OK(tangere_posed_cast_ray(cube, down, NULL, hits));
  CHECK(hits[0].hit && hits[0].t == 2 && hits[0].triangle == 6);
  OK(tangere_posed_cast_ray(cube, down, &near, hits));
  CHECK(!hits[0].hit);
  OK(tangere_posed_intersects_ray(cube, down, NULL, &hit));
  CHECK(hit);
  OK(tangere_posed_intersects_ray(cube, down, &near, &hit));
  CHECK(!hit);
  OK(tangere_posed_cast_ray_all(cube, down, NULL, hits, 2, &count));
  CHECK(count == 2 && hits[0].t == 2 && hits[0].front_face && hits[1].t == 3 && !hits[1].front_face);
  OK(tangere_posed_cast_ray_all(cube, down, &near, hits, 2, &count));
  CHECK(count == 0);

  near.max_t = -1;
  FAILS(POINTER, "posed is null", tangere_posed_contains_point(NULL, down, &hit));
  FAILS(POINTER, "distance is null", tangere_posed_signed_distance(cube, down, NULL));
  FAILS(NUMBER, "point has x", tangere_posed_closest_point(cube, V(NAN, 0, 0), &closest));
  FAILS(NUMBER, "vertex 1 of ray", tangere_posed_cast_ray(cube, V(0, 0, 0, NAN, 0, 0), NULL, hits));
  FAILS(NUMBER, "max_t is -1", tangere_posed_intersects_ray(cube, down, &near, &hit));
  FAILS(CAPACITY, "there are 2", tangere_posed_cast_ray_all(cube, down, NULL, hits, 1, &count));
  FAILS(POINTER, "posed is null", tangere_posed_bounds(NULL, box));
}

void test_queries(void) {
  tangere_shape *cube = solid_cube(), *ball = sphere(1);
  pairs_are_measured(POSED(cube, 0, 0, 0), ball);
  boxes_rest_on_four_points();
  surfaces_meet_in_segments(POSED(cube, 0, 0, 0));
  points_and_rays_probe(POSED(cube, 0, 0, 0));
  tangere_shape_destroy(cube);
  tangere_shape_destroy(ball);
}
