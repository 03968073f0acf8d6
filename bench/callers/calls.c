// The array calls as a C program makes them. All have one signature, so the benchmark needs none
// of the header's types: `a` and `b` are `count` items of packed doubles.
#include <tangere.h>

#define ROW(name) tangere_status name(const double *a, const double *b, size_t count, void *results)
#define ITEMS(data, vertices) ((tangere_vertices){data, (vertices) * count, 0, TANGERE_F64})

static tangere_posed mesh = {NULL, TANGERE_IDENTITY};

// Replaces the mesh that the last three rows ask. It takes `count` triangles, without indices.
tangere_status set_mesh(const double *corners, size_t count) {
  tangere_shape *shape = NULL;
  const tangere_status status = tangere_shape_mesh(ITEMS(corners, 3), (tangere_indices){0}, &shape);
  tangere_shape_destroy((tangere_shape *)mesh.shape);
  mesh.shape = shape;
  return status;
}

static tangere_world *world;

// Replaces the world with `count` cuboids of size `a` in the poses `b`, and gives their ids.
ROW(fill_world) {
  tangere_shape *cube = NULL;
  tangere_world_destroy(world);
  tangere_status status = tangere_world_new(&world);
  status |= tangere_shape_cuboid(a, &cube);
  for (size_t i = 0; i < count; i++) {
    status |= tangere_world_insert(world, cube, b + 16 * i, NULL, (tangere_body *)results + i);
  }
  tangere_shape_destroy(cube);
  return status;
}

// A frame: `a` holds the ids and `b` the matrices, and the first result is the number of collisions.
ROW(frame) {
  const tangere_matrices poses = {b, count, 0, TANGERE_F64};
  const tangere_status moved = tangere_world_set_poses(world, (const void *)a, poses);
  const tangere_status updated = tangere_world_update(world);
  return moved | updated | tangere_world_collisions(world, NULL, 0, results);
}

ROW(triangles) { return tangere_triangles_intersect(ITEMS(a, 3), ITEMS(b, 3), results); }

ROW(triangles_singly) {
  tangere_status status = TANGERE_OK;
  for (size_t i = 0; i < count; i++) {
    status |= tangere_triangle_intersects(a + 9 * i, b + 9 * i, (bool *)results + i);
  }
  return status;
}

ROW(one_box) {
  const tangere_vertices one = {a, 2, 0, TANGERE_F64 | TANGERE_REPEAT};
  return tangere_boxes_intersect(one, ITEMS(b, 2), results);
}

ROW(box_pairs) { return tangere_boxes_intersect(ITEMS(a, 2), ITEMS(b, 2), results); }

ROW(box_points) { return tangere_boxes_contain_points(ITEMS(a, 2), ITEMS(b, 1), results); }

ROW(box_rays) { return tangere_boxes_cast_rays(ITEMS(a, 2), ITEMS(b, 2), NULL, results); }

ROW(triangle_points) { return tangere_triangles_contain_points(ITEMS(a, 3), ITEMS(b, 1), results); }

ROW(triangle_rays) { return tangere_triangles_cast_rays(ITEMS(a, 3), ITEMS(b, 2), NULL, results); }

ROW(mesh_rays) { return tangere_cast_rays(&mesh, ITEMS(b, 2), NULL, results); }

ROW(mesh_points) { return tangere_contains_points(&mesh, ITEMS(b, 1), results); }

ROW(mesh_closest) { return tangere_closest_to_points(&mesh, ITEMS(b, 1), results); }
