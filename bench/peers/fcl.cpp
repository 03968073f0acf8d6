#include <fcl/fcl.h>

#include <memory>
#include <vector>

#include "peer.h"

namespace {

// A query is a column-major 4x4 matrix.
std::vector<fcl::Transform3d> poses_of(const Input &input) {
  std::vector<fcl::Transform3d> poses;
  for (std::size_t i = 0; i < input.query_count; ++i) {
    poses.emplace_back(Eigen::Map<const Eigen::Matrix4d>(input.queries + 16 * i));
  }
  return poses;
}

// The mesh against itself in each pose.
struct Meshes {
  fcl::BVHModel<fcl::OBBRSSd> model;
  std::vector<fcl::Transform3d> poses;
  fcl::Transform3d identity = fcl::Transform3d::Identity();

  explicit Meshes(const Input &input) : poses(poses_of(input)) {
    std::vector<fcl::Vector3d> vertices;
    std::vector<fcl::Triangle> triangles;
    for (std::size_t i = 0; i < input.vertex_count; ++i) {
      vertices.emplace_back(input.vertices + 3 * i);
    }
    for (std::size_t i = 0; i < input.triangle_count; ++i) {
      const std::uint32_t *at = input.triangles + 3 * i;
      triangles.emplace_back(at[0], at[1], at[2]);
    }
    model.beginModel();
    model.addSubModel(vertices, triangles);
    model.endModel();
  }

  bool collides(const fcl::Transform3d &pose) const {
    fcl::CollisionResultd result;
    return fcl::collide(&model, identity, &model, pose, fcl::CollisionRequestd(), result) > 0;
  }

  void run(double *answers) const {
    for (const auto &pose : poses) *answers++ = collides(pose);
  }
};

// Testing for a collision first is twice as fast as asking for the distance alone.
struct MeshDistance : Meshes {
  using Meshes::Meshes;

  void run(double *answers) const {
    for (const auto &pose : poses) {
      fcl::DistanceResultd result;
      *answers++ = collides(pose) ? 0.0 : fcl::distance(&model, identity, &model, pose, fcl::DistanceRequestd(), result);
    }
  }
};

}  // namespace

EXPORT_ROW(meshes, Meshes)
EXPORT_ROW(mesh_distance, MeshDistance)
