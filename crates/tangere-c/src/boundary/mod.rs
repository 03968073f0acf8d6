//! Getting in from C and back out: checks and conversions, and no geometry.

/// A [`Failure`](failure::Failure) with a status, the argument at fault and a formatted message.
macro_rules! failure {
    ($status:ident, $argument:expr, $($message:tt)+) => {
        $crate::boundary::failure::Failure::new(
            $crate::types::status::$status,
            $argument,
            format_args!($($message)+),
        )
    };
}

/// Checks and converts an argument, under its name in C. Returns the failure if there is one.
macro_rules! take {
    ($argument:ident as $kind:ty) => {
        <$kind as $crate::boundary::Argument<_>>::take(stringify!($argument), $argument)?
    };
}

/// The body of a call with one result. The output is checked first and written last, so a call
/// that fails has changed nothing, and an output may be one of the inputs.
macro_rules! answer {
    ($output:ident, $value:expr) => {
        $crate::boundary::door::enter(|| {
            let output = $crate::boundary::pointers::Output::new(stringify!($output), $output)?;
            output.write($value.into());
            Ok(())
        })
    };
}

/// The body of an array call: one result for each item of a [`Source`](arrays::Source).
macro_rules! answer_each {
    ($output:ident, $source:expr, $query:expr) => {
        $crate::boundary::door::enter(|| {
            $crate::boundary::arrays::fill(stringify!($output), $output, &$source, $query)
        })
    };
}

/// The body of a call whose results are of unknown length.
macro_rules! answer_list {
    ($output:ident, $capacity:ident, $count:ident, $items:expr) => {
        $crate::boundary::door::enter(|| {
            $crate::boundary::pointers::List::new(stringify!($output), $output, $capacity, $count)?
                .write($items)
        })
    };
}

pub(crate) mod arguments;
pub(crate) mod arrays;
pub(crate) mod buffer;
pub(crate) mod door;
pub(crate) mod failure;
mod float_mode;
mod options;
pub(crate) mod pointers;
pub(crate) mod sized;
pub(crate) mod values;

/// A type that can be made from the C argument `C`. See `take!`.
pub(crate) trait Argument<C>: Sized {
    unsafe fn take(name: &'static str, argument: C) -> failure::Outcome<Self>;
}
