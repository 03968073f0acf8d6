//! Rays against triangles and meshes.

use std::ops::ControlFlow::{self, Continue};

use arrayvec::ArrayVec;

use super::point::Location;
use crate::bvh::convoy::CONVOY;
use crate::bvh::slabs::Slabs;
use crate::bvh::walk::Group;
use crate::exact::determinant::{Sign, unit_normal};
use crate::exact::ray::{self, Strike};
use crate::math::ray::Ray;
use crate::math::simd::dispatch;
use crate::math::{Corners, Vec3};
use crate::query::ray::RayHit;
use crate::shape::mesh::posed::PosedMesh;

/// Where a ray that is valid meets a triangle, if it accepts the hit. `front` is the side of the
/// triangle that counts as its front.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn strike(ray: &Ray, corners: &Corners, front: Sign) -> Option<Strike> {
    ray::triangle(ray, corners)
        .filter(|hit| hit.side == front || !ray.front_faces_only)?
        .within_limit(ray, corners)
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn hit(ray: &Ray, corners: &Corners, strike: Strike, front: Sign, triangle: Option<u32>) -> RayHit {
    let normal = match strike.side {
        0 => (-ray.direction).unit(),
        side => unit_normal(corners).map(|normal| normal * f64::from(side)),
    };
    RayHit {
        triangle,
        ..RayHit::new(ray, strike.t, normal.unwrap_or(Vec3::Y), strike.side == front)
    }
}

pub(in crate::query) fn cast_at_triangle(
    ray: &Ray,
    corners: &Corners,
    front: Sign,
) -> Option<RayHit> {
    strike(ray, corners, front).map(|strike| hit(ray, corners, strike, front, None))
}

impl PosedMesh<'_> {
    #[inline]
    pub(crate) fn cast_ray(&self, ray: &Ray) -> Option<RayHit> {
        if self.may_have_inner_walls(ray) { self.exit(ray) } else { self.next_hit(ray, -1.0) }
    }

    /// Whether the ray starts inside a solid of several shells. Where they overlap, a wall of one
    /// is no way out.
    #[inline]
    pub(crate) fn may_have_inner_walls(&self, ray: &Ray) -> bool {
        self.mesh.inside().is_some()
            && self.mesh.anchor_triangles().len() > 1
            && !ray.front_faces_only
            && self.locate_in_solid(ray.origin) == Location::Inside
    }

    #[cold]
    fn exit(&self, ray: &Ray) -> Option<RayHit> {
        let endless = ray.with_max_t(f64::INFINITY);
        let mut hit = self.next_hit(ray, -1.0)?;
        while let Some(next) = self.next_hit(&endless, hit.t * (1.0 + 1e-9))
            && self.contains(Vec3::of(ray.point_at((hit.t + next.t) / 2.0)))
        {
            hit = self.next_hit(ray, hit.t * (1.0 + 1e-9))?;
        }
        Some(hit)
    }

    /// The nearest hit whose `t` is above `after`.
    fn next_hit(&self, ray: &Ray, after: f64) -> Option<RayHit> {
        let front = self.front();
        let (mut nearest, mut triangle) = (Strike { t: ray.max_t, side: 0 }, u32::MAX);
        dispatch!(simd => {
            let slabs = Slabs::new(simd, &self.frame(), ray.origin, Vec3::ZERO, ray.direction);
            let mut limit = slabs.limit(ray.max_t);
            let _ = self.mesh.tree.walk_nearest(&slabs, limit, #[inline(always)] |Group { items: [item], .. }| {
                for place in 0..self.mesh.item_size() {
                    let id = self.mesh.member(item, place);
                    if let Some(hit) = strike(ray, &self.corners(id), front) && (hit.t, id) < (nearest.t, triangle) && hit.t > after {
                        (nearest, triangle, limit) = (hit, id, slabs.limit(hit.t));
                    }
                }
                Continue(limit)
            });
            (triangle != u32::MAX).then(#[inline(always)] || hit(ray, &self.corners(triangle), nearest, front, Some(triangle)))
        })
    }

    /// [`Self::cast_ray`] for each of a convoy of rays. The mesh must suit one.
    pub(crate) fn cast_rays(&self, rays: &[Ray], hits: &mut [Option<RayHit>]) {
        let (front, frame) = (self.front(), self.frame());
        let mut limits = [0.0; CONVOY];
        let mut nearest = [(Strike { t: 0.0, side: 0 }, u32::MAX); CONVOY];
        dispatch!(simd => {
            let mut probes = ArrayVec::<_, CONVOY>::new();
            for (at, ray) in rays.iter().enumerate() {
                probes.push(Slabs::new(simd, &frame, ray.origin, Vec3::ZERO, ray.direction));
                (limits[at], nearest[at].0.t) = (probes[at].limit(ray.max_t), ray.max_t);
            }
            let mut triangles = [[Vec3::ZERO; 3]; CONVOY];
            self.mesh.tree.walk_convoy(simd, &probes, &mut limits, #[inline(always)] |stops, limits| {
                // Loaded first, so that no mispredicted test holds up the next load.
                for (corners, &[_, id]) in triangles.iter_mut().zip(stops) {
                    *corners = self.corners(id);
                }
                for (corners, &[query, id]) in triangles.iter().zip(stops) {
                    let query = query as usize % CONVOY;
                    let (best, triangle) = nearest[query];
                    if let Some(hit) = strike(&rays[query], corners, front) && (hit.t, id) < (best.t, triangle) {
                        (nearest[query], limits[query]) = ((hit, id), probes[query].limit(hit.t));
                    }
                }
            });
        });
        for ((ray, result), (strike, id)) in rays.iter().zip(hits).zip(nearest) {
            *result = if self.may_have_inner_walls(ray) {
                self.exit(ray)
            } else {
                (id != u32::MAX).then(|| hit(ray, &self.corners(id), strike, front, Some(id)))
            };
        }
    }

    /// Calls `found` for each hit, in no set order, with a way to work out its details.
    pub(crate) fn for_each_hit(
        &self,
        ray: &Ray,
        found: &mut dyn FnMut(&dyn Fn() -> RayHit) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let front = self.front();
        dispatch!(simd => {
            let slabs = Slabs::new(simd, &self.frame(), ray.origin, Vec3::ZERO, ray.direction);
            self.mesh.tree.walk(&slabs, slabs.limit(ray.max_t), #[inline(always)] |item| {
                for id in self.mesh.members(item) {
                    if let Some(strike) = strike(ray, &self.corners(id), front) {
                        found(&|| hit(ray, &self.corners(id), strike, front, Some(id)))?;
                    }
                }
                Continue(())
            })
        })
    }
}
