// A game loop with Direct3D-style matrices: a ship flies through a row of coins and collects them.

#include <tangere.h>

#include <cstdlib>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

namespace {

void check(tangere_status status) {
  if (status != TANGERE_OK) throw std::runtime_error(tangere_last_error());
}

struct Destroy {
  void operator()(tangere_shape *shape) const { tangere_shape_destroy(shape); }
  void operator()(tangere_world *world) const { tangere_world_destroy(world); }
};

// Calls a function whose last argument receives a handle.
template <class Handle, class Make, class... Arguments>
std::unique_ptr<Handle, Destroy> make(Make function, Arguments... arguments) {
  Handle *handle = nullptr;
  check(function(arguments..., &handle));
  return std::unique_ptr<Handle, Destroy>(handle);
}

// Row-major, for row vectors: the translation is the last row.
struct Matrix {
  float m[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
};

std::vector<tangere_event> events_of(const tangere_world *world) {
  std::size_t count = 0;
  check(tangere_world_events(world, nullptr, 0, &count));
  std::vector<tangere_event> events(count);
  check(tangere_world_events(world, events.data(), events.size(), &count));
  return events;
}

// Coin n is worth n points.
std::uint64_t play() {
  const auto world = make<tangere_world>(tangere_world_new);
  const auto hull = make<tangere_shape>(tangere_shape_cone, 0.5, 2.0);
  const auto coin = make<tangere_shape>(tangere_shape_sphere, 0.25);

  const double start[16] = TANGERE_IDENTITY;
  tangere_body ship = 0;
  check(tangere_world_insert(world.get(), hull.get(), start, nullptr, &ship));

  tangere_body_options pickup;
  check(tangere_body_options_defaults(&pickup, sizeof pickup));
  pickup.sensor = true;
  for (pickup.user = 1; pickup.user <= 6; pickup.user++) {
    const double x = pickup.user % 2 == 0 ? 0.0 : 5.0, z = 3.0 * static_cast<double>(pickup.user);
    const double pose[16] = TANGERE_TRANSLATION(x, 0, z);
    tangere_body body = 0;
    check(tangere_world_insert(world.get(), coin.get(), pose, &pickup, &body));
  }

  std::uint64_t score = 0;
  Matrix transform;
  for (int frame = 0; frame < 100; frame++) {
    transform.m[3][2] += 0.25f;
    check(tangere_world_set_poses(world.get(), &ship, {&transform, 1, 0, TANGERE_F32}));
    check(tangere_world_update(world.get()));
    for (const tangere_event &event : events_of(world.get())) {
      if (event.kind != TANGERE_EVENT_STARTED) continue;
      const int other = event.bodies[0] == ship ? 1 : 0;
      score += event.users[other];
      check(tangere_world_remove(world.get(), event.bodies[other]));
    }
  }
  return score;
}

}  // namespace

int main() {
  try {
    const std::uint64_t score = play();
    std::cout << "the ship collected " << score << " points\n";
    return score == 2 + 4 + 6 ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
