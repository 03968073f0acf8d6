//! Rays and points against a mesh.

use tangere::{ClosestPoint, Pose, Ray, RayHit, batch};

use crate::inputs::{Model, Point, Random};
use crate::native::EMBREE;
use crate::parry::with_each_parry;
use crate::race::{Race, Setup, each, number};

/// From a sphere around the model toward random points in its bounds.
pub fn rays(setup: &Setup) -> Vec<Race> {
    let (model, mut random) = (setup.model, Random::new());
    let (bounds, radius) = (model.bounds(), model.diagonal());
    let mut ray = || {
        let origin = Pose::from_translation(bounds.center())
            .with_scale([radius; 3])
            .transform_point(random.unit());
        let target = random.around(&bounds, 1.0);
        Ray::new(origin, [0, 1, 2].map(|axis| target[axis] - origin[axis]))
    };
    let rays: Vec<Ray> = (0..1_000_000).map(|_| ray()).collect();
    let shape = model.mesh();
    let posed = shape.at(Pose::IDENTITY);
    let t = |hit: &Option<RayHit>| hit.map_or(f64::INFINITY, |hit| hit.t);

    let mut race = Race::new(
        format!("{} incoherent rays at {} triangles", rays.len(), model.triangles.len()),
        rays.len(),
        1e-4,
    );
    race.ours(
        "tangere, as a batch",
        |hits| batch::cast_rays(&posed, &rays, hits).expect("valid"),
        t,
    );
    race.ours("tangere, singly", each(&rays, |ray| t(&posed.cast_ray(ray))), number);
    if setup.with_peers {
        let flat = |ray: &Ray| {
            std::array::from_fn::<f64, 6, _>(|at| [ray.origin(), ray.direction()][at / 3][at % 3])
        };
        EMBREE.enter(
            &mut race,
            "Embree (robust, high quality)",
            "rays",
            model,
            &rays.iter().map(flat).collect::<Vec<_>>(),
        );
        with_each_parry!(name, parry, convert => {
            use parry::math::Real;
            use parry::query::{Ray, RayCast};
            let mesh = convert::mesh(model);
            let rays: Vec<_> = rays.iter().map(|ray| Ray::new(convert::vector(ray.origin()), convert::vector(ray.direction()))).collect();
            race.peer(name, each(&rays, |ray| mesh.cast_local_ray(ray, Real::MAX, false).unwrap_or(Real::INFINITY)), number);
        });
    }
    vec![race]
}

/// In a box half as large again as the mesh's.
pub fn points(setup: &Setup) -> Vec<Race> {
    let small = Model::bumpy_ring(25, 20);
    let (model, mut random) =
        (if setup.factor > 1 { small.tenfold() } else { small }, Random::new());
    let bounds = model.bounds();
    let points: Vec<Point> = (0..10_000).map(|_| random.around(&bounds, 1.5)).collect();
    let shape = model.mesh();
    let posed = shape.at(Pose::IDENTITY);
    let distance =
        |closest: &Option<ClosestPoint>| closest.map_or(f64::NAN, |closest| closest.distance);

    let mut race = Race::new(
        format!("{} points against {} triangles", points.len(), model.triangles.len()),
        points.len(),
        1e-5,
    );
    race.ours(
        "tangere, as a batch",
        |closest| batch::closest_points(&posed, &points, closest).expect("valid"),
        distance,
    );
    if setup.with_peers {
        with_each_parry!(name, parry, convert => {
            use parry::query::PointQuery;
            let (mesh, points) = (convert::mesh(&model), points.iter().copied().map(convert::vector).collect::<Vec<_>>());
            race.peer(name, each(&points, |&point| mesh.project_local_point(point, false).point.distance(point)), number);
        });
    }
    vec![race]
}
