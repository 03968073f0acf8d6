//! The range of coordinates for which the guarantees hold.

use super::Vec3;
use super::shown::Shown;
use crate::error::{Error, ErrorKind};

/// The largest magnitude of a coordinate. Products of six of them still fit an `f64`.
pub(crate) const LIMIT: f64 = f32::MAX as f64;

/// A product of two numbers below this is within the limit.
pub(crate) const MODEST: f64 = 1e18;

impl Vec3 {
    /// Whether every coordinate is a number within the limit.
    #[inline(always)]
    pub(crate) fn in_range(self) -> bool {
        self.abs().at_most(Self::all(LIMIT))
    }

    /// What is wrong with a vector that is out of range.
    #[cold]
    pub(crate) fn fault(self) -> String {
        let axis = (0..3).find(|&axis| !Self::all(self[axis]).in_range()).unwrap_or(0);
        format!("{} = {}, {RULE}", ["x", "y", "z"][axis], Shown(self[axis]))
    }
}

pub(crate) const RULE: &str = "but coordinates must be finite and within ±3.4e38";

/// A vector from the caller, which must be in range.
pub(crate) fn vector(argument: &'static str, value: impl Into<[f64; 3]>) -> Result<Vec3, Error> {
    let vector = Vec3::of(value);
    if vector.in_range() {
        return Ok(vector);
    }
    Err(Error::new(ErrorKind::Number, argument, format_args!("{argument} has {}", vector.fault())))
}

/// A direction from the caller, made a unit vector.
pub(crate) fn direction(argument: &'static str, value: impl Into<[f64; 3]>) -> Result<Vec3, Error> {
    let no_length = || {
        Error::new(
            ErrorKind::Number,
            argument,
            format_args!("{argument} is zero, but it must give a direction"),
        )
    };
    vector(argument, value)?.unit().ok_or_else(no_length)
}

/// A size from the caller, which may be zero but not negative.
pub(crate) fn size(argument: &'static str, value: f64) -> Result<f64, Error> {
    if (0.0..=LIMIT).contains(&value) {
        return Ok(value + 0.0);
    }
    Err(Error::new(
        ErrorKind::Number,
        argument,
        format_args!("{argument} is {}, but it must be from 0 to 3.4e38", Shown(value)),
    ))
}

/// Sizes from the caller, one for each axis.
pub(crate) fn sizes<const N: usize>(
    argument: &'static str,
    values: [f64; N],
) -> Result<[f64; N], Error> {
    let Some(index) = values.iter().position(|&value| size(argument, value).is_err()) else {
        return Ok(values);
    };
    let message = format_args!(
        "{argument}[{index}] is {}, but it must be from 0 to 3.4e38",
        Shown(values[index])
    );
    Err(Error::new(ErrorKind::Number, argument, message).at(index))
}
