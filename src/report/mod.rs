//! Audits as text for people and programs. A report renders what the engine decided, and decides nothing.

pub mod evidence;
pub mod json;
pub mod text;

use jiff::Timestamp;
use jiff::tz::TimeZone;

/// Hours and minutes on the user's clock.
pub fn clock(at: Option<Timestamp>) -> String {
    at.map_or_else(|| "--:--".into(), |at| at.to_zoned_datetime(TimeZone::system()).strftime("%H:%M").to_string())
}
