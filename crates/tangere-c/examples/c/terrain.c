// Points against a mesh in an interleaved vertex buffer, and a character that walks into a wall.
//
//   cc terrain.c $(pkg-config --cflags --libs tangere) -lm -o terrain

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tangere.h>

enum { COLUMNS = 25, ROWS = 20, TRIANGLES = 2 * COLUMNS * ROWS, POINTS = 10000 };

// As a renderer has it.
typedef struct {
  float uv[2];
  float position[3];
  uint32_t color;
} Vertex;

static void check(tangere_status status) {
  if (status != TANGERE_OK) {
    fprintf(stderr, "tangere: %s\n", tangere_last_error());
    exit(EXIT_FAILURE);
  }
}

// A ramp of 1,000 triangles that rises by one in four along x.
static tangere_shape *make_ramp(void) {
  static Vertex vertices[(ROWS + 1) * (COLUMNS + 1)];
  static uint16_t indices[3 * TRIANGLES];
  uint16_t *next = indices;
  for (int z = 0; z <= ROWS; z++) {
    for (int x = 0; x <= COLUMNS; x++) {
      const int a = z * (COLUMNS + 1) + x, b = a + COLUMNS + 1;
      const int cell[6] = {a, b, b + 1, a, b + 1, a + 1};
      vertices[a] = (Vertex){{0, 0}, {(float)x, (float)x / 4, (float)z}, 0xffffffff};
      for (int corner = 0; corner < 6 && x < COLUMNS && z < ROWS; corner++) {
        *next++ = (uint16_t)cell[corner];
      }
    }
  }
  const size_t count = sizeof vertices / sizeof *vertices;
  const tangere_vertices positions = {vertices[0].position, count, sizeof(Vertex), TANGERE_F32};
  const tangere_indices triangles = {indices, 3 * TRIANGLES, TANGERE_U16};
  tangere_shape *ramp = NULL;
  check(tangere_shape_mesh(positions, triangles, &ramp));
  return ramp;
}

// Every other point is on the ramp, and the rest are 1 above it.
static bool test_points(const tangere_shape *ramp) {
  static float points[POINTS][3];
  static bool on_ramp[POINTS];
  static tangere_closest_point closest[POINTS];
  for (int i = 0; i < POINTS; i++) {
    points[i][0] = (float)(i % 100) / 8;
    points[i][1] = points[i][0] / 4 + (float)(i % 2);
    points[i][2] = (float)(i / 100) / 8;
  }
  const tangere_posed placed = {ramp, TANGERE_IDENTITY};
  const tangere_vertices buffer = {points, POINTS, 0, TANGERE_F32};
  check(tangere_contains_points(&placed, buffer, on_ramp));
  check(tangere_closest_to_points(&placed, buffer, closest));

  int touching = 0, wrong = 0;
  for (int i = 0; i < POINTS; i++) {
    touching += on_ramp[i];
    wrong += on_ramp[i] != (i % 2 == 0) || fabs(closest[i].distance - i % 2 * 4 / sqrt(17)) > 1e-9;
  }
  printf("%d of %d points are on the %d triangles\n", touching, POINTS, TRIANGLES);
  return wrong == 0;
}

static bool walk_into_a_wall(const tangere_shape *ramp) {
  tangere_world *world = NULL;
  tangere_shape *slab = NULL;
  tangere_body ground, wall;
  check(tangere_world_new(&world));
  check(tangere_shape_cuboid((const double[3]){1, 20, 20}, &slab));
  check(tangere_world_insert(world, ramp, (const double[16])TANGERE_IDENTITY, NULL, &ground));
  check(tangere_world_insert(world, slab, (const double[16])TANGERE_TRANSLATION(10.5, 0, 10), NULL, &wall));
  tangere_shape_destroy(slab);  // The world has its own reference.

  tangere_character *hero = NULL;
  tangere_move step;
  check(tangere_character_capsule(0.4, 1.8, &hero));
  check(tangere_character_set_position(hero, (const double[3]){2, 2, 10}));
  for (int frame = 0; frame < 200; frame++) {
    check(tangere_character_move_by(hero, world, (const double[3]){0.1, -0.1, 0}, &step));
  }
  printf("the wall is at x = 10, and the character stopped at %.2f\n", step.position[0]);

  tangere_character_destroy(hero);
  tangere_world_destroy(world);
  return step.ground.body == ground && step.position[0] > 9.58 && step.position[0] < 9.6;
}

int main(void) {
  tangere_shape *ramp = make_ramp();
  const bool is_right = test_points(ramp) && walk_into_a_wall(ramp);
  tangere_shape_destroy(ramp);
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
