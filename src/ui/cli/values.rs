//! Argument types for values that the lower layers define.

use crate::host::language::Lang;
use crate::judge::checks::Check;
use crate::record::runs::Kind;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

pub fn check() -> impl TypedValueParser<Value = Check> {
    one_of(Check::id)
}

pub fn kind() -> impl TypedValueParser<Value = Kind> {
    one_of(Kind::name)
}

pub fn lang() -> impl TypedValueParser<Value = Lang> {
    one_of(Lang::code)
}

/// Any value of an enum, by its name.
fn one_of<T>(name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Copy + Send + Sync,
{
    let named = move |given: String| T::VARIANTS.iter().copied().find(|value| name(*value) == given);
    PossibleValuesParser::new(T::VARIANTS.iter().copied().map(name))
        .try_map(move |given| named(given).ok_or("unknown name"))
}
