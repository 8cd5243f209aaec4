//! A file's text as the client kept it. These are a sixth of a transcript and few are looked at, so they are decoded
//! on demand.

use std::borrow::Cow;
use std::sync::OnceLock;

type Decoder = fn(&str) -> Cow<'_, str>;

#[derive(Debug, Clone)]
pub struct FileCopy {
    spelled: String,
    decode: Decoder,
    /// Nothing inside if decoding changes nothing.
    decoded: OnceLock<Option<String>>,
}

impl FileCopy {
    pub fn encoded(spelled: &str, decode: Decoder) -> Self {
        Self { spelled: spelled.to_owned(), decode, decoded: OnceLock::new() }
    }
}

impl From<String> for FileCopy {
    fn from(text: String) -> Self {
        Self { spelled: text, decode: |text| text.into(), decoded: OnceLock::new() }
    }
}

impl std::ops::Deref for FileCopy {
    type Target = str;

    fn deref(&self) -> &str {
        let decode = || match (self.decode)(&self.spelled) {
            Cow::Owned(text) => Some(text),
            Cow::Borrowed(_) => None,
        };
        self.decoded.get_or_init(decode).as_deref().unwrap_or(&self.spelled)
    }
}
