#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Polygon_mesh_processing/self_intersections.h>
#include <CGAL/Surface_mesh.h>

#include <vector>

#include "peer.h"

namespace {

using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;

Kernel::Point_3 point(const double *at) { return {at[0], at[1], at[2]}; }

// A query is two triangles.
struct Triangles {
  std::vector<Kernel::Triangle_3> triangles;

  explicit Triangles(const Input &input) {
    for (std::size_t i = 0; i < 2 * input.query_count; ++i) {
      const double *at = input.queries + 9 * i;
      triangles.emplace_back(point(at), point(at + 3), point(at + 6));
    }
  }

  void run(double *answers) const {
    for (std::size_t i = 0; i < triangles.size() / 2; ++i) {
      answers[i] = CGAL::do_intersect(triangles[2 * i], triangles[2 * i + 1]);
    }
  }
};

struct SelfIntersections {
  using Mesh = CGAL::Surface_mesh<Kernel::Point_3>;
  Mesh mesh;

  explicit SelfIntersections(const Input &input) {
    for (std::size_t i = 0; i < input.vertex_count; ++i) {
      mesh.add_vertex(point(input.vertices + 3 * i));
    }
    for (std::size_t i = 0; i < input.triangle_count; ++i) {
      const std::uint32_t *at = input.triangles + 3 * i;
      mesh.add_face(Mesh::Vertex_index(at[0]), Mesh::Vertex_index(at[1]), Mesh::Vertex_index(at[2]));
    }
  }

  void run(double *answers) const {
    std::vector<std::pair<Mesh::Face_index, Mesh::Face_index>> pairs;
    CGAL::Polygon_mesh_processing::self_intersections(mesh, std::back_inserter(pairs));
    answers[0] = static_cast<double>(pairs.size());
  }
};

}  // namespace

EXPORT_ROW(triangles, Triangles)
EXPORT_ROW(self, SelfIntersections)
