//! Seeded inputs, most of them on the edge between two answers.

use crate::Pose;

pub(crate) struct Random(fastrand::Rng);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.0.u32(..count as u32) as usize
    }

    pub(crate) fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub(crate) fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.f64()
    }

    pub(crate) fn point(&mut self, reach: f64) -> [f64; 3] {
        [(); 3].map(|()| self.between(-reach, reach))
    }

    pub(crate) fn lattice_point(&mut self, reach: i32) -> [f64; 3] {
        [(); 3].map(|()| f64::from(self.0.i32(-reach..=reach)))
    }

    pub(crate) fn rotation(&mut self) -> Pose {
        Pose::new([0.0; 3], [(); 4].map(|()| self.between(-1.0, 1.0)))
    }

    /// A pose near the origin, of any kind: turned or not, stretched, mirrored, sheared or flattened.
    pub(crate) fn pose(&mut self, reach: f64) -> Pose {
        let stretch = [(); 3].map(|()| self.between(0.3, 2.0) * self.pick(&[1.0, 1.0, -1.0]));
        let linear = match self.below(9) {
            0 => Pose::IDENTITY,
            1 => {
                return Pose::new(
                    self.lattice_point(1).map(|v| v * reach / 2.0),
                    self.pick(&QUARTER_TURNS),
                );
            }
            2 | 3 => self.rotation(),
            4 | 5 => self.rotation().with_scale(stretch),
            6 | 7 => self.rotation().with_scale(stretch) * self.rotation(),
            _ => {
                let flat = self.rotation().with_scale(self.pick(&[
                    [1.0, 0.0, 1.0],
                    [1e-9, 1.0, 1.0],
                    [0.0, 0.0, 1.0],
                ]));
                if self.below(2) == 0 { flat } else { flat * self.rotation() }
            }
        };
        linear.with_translation(self.point(reach))
    }

    /// A map that takes a scene to another size or far from the origin.
    pub(crate) fn setting(&mut self) -> Pose {
        let (scale, away) = self.pick(&[
            (1.0, 0.0),
            (1.0, 0.0),
            (1.0, 1e9),
            (1e-4, 1.0),
            (1e-30, 0.0),
            (1e30, 1e33),
        ]);
        Pose::from_translation(self.point(away)).with_scale([scale; 3])
    }

    /// Points that are often repeated, collinear or coplanar, or within rounding of that.
    pub(crate) fn awkward_points<const N: usize>(&mut self) -> [[f64; 3]; N] {
        let family = self.below(6);
        let [u, v] = [self.lattice_point(3), self.lattice_point(3)];
        let mut points = [(); N].map(|()| {
            let [s, t, _] = self.lattice_point(3);
            match family {
                0 => self.point(1.0),
                1 => self.lattice_point(1),
                2 => self.lattice_point(2),
                3 | 4 => [0, 1, 2].map(|axis| s * u[axis] + t * v[axis]),
                _ => [0, 1, 2].map(|axis| s * u[axis] + (t / 3.0).trunc() * v[axis]),
            }
        });
        match self.below(6) {
            0 => {
                let pose = self.rotation().with_translation(self.point(10.0));
                points = points.map(|point| pose.transform_point(point));
            }
            1 => {
                let value = &mut points[self.below(N)][self.below(3)];
                *value += value.abs().max(1e-3) * f64::EPSILON * self.pick(&[-1.0, 1.0]);
            }
            _ => {}
        }
        let scale = [(); 3].map(|()| 2_f64.powi(self.0.i32(-140..120)));
        let scale = self.pick(&[[1.0; 3], [1.0; 3], [1.0; 3], [1.0; 3], [scale[0]; 3], scale]);
        points.map(|point| [0, 1, 2].map(|axis| point[axis] * scale[axis]))
    }
}

const QUARTER_TURNS: [[f64; 4]; 4] =
    [[0.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [1.0; 4]];
