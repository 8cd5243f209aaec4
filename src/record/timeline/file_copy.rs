//! A file's text as the client kept it. These are a sixth of a transcript and few are looked at, so they are decoded
//! on demand.

use std::borrow::Cow;
use std::sync::OnceLock;

type Decoder = fn(&str) -> Cow<'_, str>;

/// Boxed, since every edit has room for one.
#[derive(Debug, Clone)]
pub struct FileCopy(Box<Texts>);

#[derive(Debug, Clone)]
struct Texts {
    spelled: String,
    decode: Decoder,
    /// Nothing inside if decoding changes nothing.
    decoded: OnceLock<Option<String>>,
}

impl FileCopy {
    pub fn encoded(spelled: &str, decode: Decoder) -> Self {
        Self::new(spelled.to_owned(), decode)
    }

    fn new(spelled: String, decode: Decoder) -> Self {
        Self(Box::new(Texts { spelled, decode, decoded: OnceLock::new() }))
    }
}

impl From<String> for FileCopy {
    fn from(text: String) -> Self {
        Self::new(text, |text| text.into())
    }
}

impl std::ops::Deref for FileCopy {
    type Target = str;

    fn deref(&self) -> &str {
        let Texts { spelled, decode, decoded } = &*self.0;
        let decode = || match decode(spelled) {
            Cow::Owned(text) => Some(text),
            Cow::Borrowed(_) => None,
        };
        decoded.get_or_init(decode).as_deref().unwrap_or(spelled)
    }
}
