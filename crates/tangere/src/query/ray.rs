//! Rays against shapes.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::bvh::slabs::Slabs;
use crate::bvh::walk::Group;
use crate::exact::determinant::{Sign, unit_normal};
use crate::exact::ray::{self, Strike};
use crate::math::aabb::{Aabb, Face};
use crate::math::ray::Ray;
use crate::math::simd::dispatch;
use crate::math::{Corners, Vec3};
use crate::shape::posed::Posed;
use crate::shape::triangle::Triangle;

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// How far along the ray, in lengths of its direction.
    pub t: f64,
    /// `origin + t * direction`.
    pub point: [f64; 3],
    /// The surface's unit normal, on the side that the ray came from. For a triangle met edge on,
    /// it points back along the ray.
    pub normal: [f64; 3],
    /// Whether the ray met the front of the surface: see [`Ray::with_front_faces_only`].
    pub front_face: bool,
    /// The triangle, if the shape is a mesh.
    pub triangle: Option<u32>,
}

/// Where a ray that is valid meets a triangle, if it accepts the hit. `front` is the side of the
/// triangle that counts as its front.
#[inline(always)]
fn strike(ray: &Ray, corners: &Corners, front: Sign) -> Option<Strike> {
    // A `t` can overflow only where a direction is far below the range of `f32`.
    let accepts = |hit: &Strike| {
        hit.t <= ray.max_t && hit.t.is_finite() && (hit.side == front || !ray.front_faces_only)
    };
    ray::triangle(ray, corners).filter(accepts)
}

impl RayHit {
    #[inline(always)]
    fn on_triangle(
        ray: &Ray,
        corners: &Corners,
        strike: Strike,
        front: Sign,
        triangle: Option<u32>,
    ) -> Self {
        let normal = match strike.side {
            0 => (-ray.direction).unit(),
            side => unit_normal(corners).map(|normal| normal * f64::from(side)),
        };
        Self {
            t: strike.t,
            point: ray.point_at(strike.t),
            normal: (normal.unwrap_or(Vec3::Y) + Vec3::ZERO).array(),
            front_face: strike.side == front,
            triangle,
        }
    }
}

impl Triangle {
    /// Where the ray first meets the triangle. Hit or miss is exact, also in the triangle's plane.
    pub fn cast_ray(&self, ray: &Ray) -> Option<RayHit> {
        let strike = (self.is_valid() && ray.is_valid()).then(|| strike(ray, &self.0, 1))??;
        Some(RayHit::on_triangle(ray, &self.0, strike, 1, None))
    }
}

impl Aabb {
    /// Where the ray first meets the box's surface: from inside, where it leaves. Hit or miss is exact.
    pub fn cast_ray(&self, ray: &Ray) -> Option<RayHit> {
        let passage = (self.is_valid() && ray.is_valid()).then(|| ray::aabb(ray, self))??;
        let front_face = passage.enter.t >= 0.0;
        let ray::Wall { t, axis } = if front_face { passage.enter } else { passage.leave };
        let faces =
            [[Face::Left, Face::Right], [Face::Bottom, Face::Top], [Face::Back, Face::Front]];
        let normal = faces[axis][usize::from(ray.direction[axis] < 0.0)].normal();
        (t <= ray.max_t && t.is_finite() && (front_face || !ray.front_faces_only)).then(|| RayHit {
            t: t.abs(),
            point: ray.point_at(t),
            normal,
            front_face,
            triangle: None,
        })
    }
}

impl Posed<'_> {
    /// The nearest hit; of equals, on the lower triangle. From inside a solid that is where the ray
    /// leaves. A ray never slips between triangles that share an edge or corner.
    pub fn cast_ray(&self, ray: &Ray) -> Option<RayHit> {
        if !(self.is_valid && ray.is_valid()) {
            return None;
        }
        let front = self.front();
        let (mut nearest, mut triangle) = (Strike { t: ray.max_t, side: 0 }, u32::MAX);
        dispatch!(simd => {
            let slabs = Slabs::new(simd, &self.frame(), ray.origin, ray.direction);
            let mut limit = slabs.limit(ray.max_t);
            self.mesh().tree.walk_nearest(&slabs, limit, #[inline(always)] |Group { items: [id], .. }| {
                if let Some(hit) = strike(ray, &self.corners(id), front) && (hit.t, id) < (nearest.t, triangle) {
                    (nearest, triangle, limit) = (hit, id, slabs.limit(hit.t));
                }
                limit
            });
            (triangle != u32::MAX)
                .then(#[inline(always)] || RayHit::on_triangle(ray, &self.corners(triangle), nearest, front, Some(triangle)))
        })
    }

    /// Whether [`cast_ray`](Self::cast_ray) would hit. It stops at the first hit it comes to.
    pub fn intersects_ray(&self, ray: &Ray) -> bool {
        self.for_each_strike(ray, &mut |_, _| Break(())).is_break()
    }

    /// Every hit, by `t` and then by triangle. A ray through an edge hits each triangle there.
    pub fn cast_ray_all(&self, ray: &Ray) -> Vec<RayHit> {
        let (mut hits, front) = (Vec::new(), self.front());
        let _ = self.for_each_strike(ray, &mut |id, strike| {
            hits.push(RayHit::on_triangle(ray, &self.corners(id), strike, front, Some(id)));
            Continue(())
        });
        hits.sort_unstable_by_key(|hit| (hit.t.to_bits(), hit.triangle));
        hits
    }

    fn for_each_strike(
        &self,
        ray: &Ray,
        found: &mut dyn FnMut(u32, Strike) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if !(self.is_valid && ray.is_valid()) {
            return Continue(());
        }
        let front = self.front();
        dispatch!(simd => {
            let slabs = Slabs::new(simd, &self.frame(), ray.origin, ray.direction);
            self.mesh().tree.walk(&slabs, slabs.limit(ray.max_t), #[inline(always)] |id| {
                strike(ray, &self.corners(id), front).map_or(Continue(()), |hit| found(id, hit))
            })
        })
    }
}
