#include <embree3/rtcore.h>

#include <algorithm>
#include <algorithm>
#include <limits>
#include <vector>

#include "peer.h"

namespace {

struct Model {
  RTCDevice device = rtcNewDevice("threads=1");
  std::vector<float> vertices;
  std::vector<std::uint32_t> triangles;

  explicit Model(const Input &input)
      : vertices(input.vertices, input.vertices + 3 * input.vertex_count),
        triangles(input.triangles, input.triangles + 3 * input.triangle_count) {
    vertices.push_back(0);  // Embree reads sixteen bytes at the last vertex.
  }
  Model(const Model &) = delete;
  ~Model() { rtcReleaseDevice(device); }

  RTCScene build(RTCSceneFlags flags, RTCBuildQuality quality) const {
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, flags);
    rtcSetSceneBuildQuality(scene, quality);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertices.data(), 0, 12, vertices.size() / 3);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, triangles.data(), 0, 12, triangles.size() / 3);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    return scene;
  }
};

struct Build : Model {
  using Model::Model;

  void run(double *) const { rtcReleaseScene(build(RTC_SCENE_FLAG_NONE, RTC_BUILD_QUALITY_MEDIUM)); }
};

// A query is an origin and a direction.
struct Rays : Model {
  RTCScene scene = build(RTC_SCENE_FLAG_ROBUST, RTC_BUILD_QUALITY_HIGH);
  std::vector<float> rays;

  explicit Rays(const Input &input) : Model(input), rays(input.queries, input.queries + 6 * input.query_count) {}
  ~Rays() { rtcReleaseScene(scene); }

  RTCRayHit query(std::size_t i) const {
    const float *at = &rays[6 * i];
    RTCRayHit made;
    made.ray = {at[0], at[1], at[2], 0, at[3], at[4], at[5], 0, std::numeric_limits<float>::infinity(), ~0u, 0, 0};
    made.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    return made;
  }

  void run(double *answers) const {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    for (std::size_t i = 0; i < rays.size() / 6; ++i) {
      RTCRayHit one = query(i);
      rtcIntersect1(scene, &context, &one);
      answers[i] = one.ray.tfar;
    }
  }
};

// The same through the stream call, which is Embree's batch.
struct RayStream : Rays {
  using Rays::Rays;

  void run(double *answers) const {  // cppcheck-suppress duplInheritedMember
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    std::vector<RTCRayHit> block(256);
    for (std::size_t start = 0; start < rays.size() / 6; start += block.size()) {
      const std::size_t count = std::min(block.size(), rays.size() / 6 - start);
      for (std::size_t i = 0; i < count; ++i) block[i] = query(start + i);
      rtcIntersect1M(scene, &context, block.data(), static_cast<unsigned>(count), sizeof(RTCRayHit));
      for (std::size_t i = 0; i < count; ++i) answers[start + i] = block[i].ray.tfar;
    }
  }
};

}  // namespace

EXPORT_ROW(build, Build)
EXPORT_ROW(rays, Rays)
EXPORT_ROW(ray_stream, RayStream)
