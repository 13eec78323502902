use std::{cmp::Ordering, fmt, hash::Hash, ops::Deref, sync::Arc};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Shared text that is cheap to clone and to compare: an id, a kind, an attribute's name or a text
/// value.
///
/// A name carries its own key in place of an index into a table, so that names from a library, a
/// trace and a running game compare with no table between them.
#[derive(Clone)]
pub struct Name {
    /// A name of up to seven bytes is its own key, with its length last, and so is never allocated.
    key: [u8; 8],
    long: Option<Arc<Box<str>>>,
}

const SHORT: usize = 7;
/// Marks a key that is a hash.
const HASHED: u64 = 0xff << 56;

impl Name {
    #[inline]
    pub fn new(text: &str) -> Self {
        Self {
            key: key_of(text).to_le_bytes(),
            long: (text.len() > SHORT).then(|| Arc::new(text.into())),
        }
    }

    /// The id that a game writes as this number.
    pub(crate) fn of_whole(number: i64) -> Self {
        if !(1..10_000_000).contains(&number) {
            return number.to_string().into();
        }
        let (mut key, length) = ([0; 8], number.ilog10() as usize + 1);
        key[..length].iter_mut().rev().fold(number, |rest, digit| {
            *digit = b'0' + (rest % 10) as u8;
            rest / 10
        });
        key[SHORT] = length as u8;
        Self { key, long: None }
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        match &self.long {
            Some(text) => text,
            None => std::str::from_utf8(self.utf8()).unwrap_or_default(),
        }
    }

    /// Quicker than [`Self::as_str`], for comparing.
    #[inline]
    pub(crate) fn utf8(&self) -> &[u8] {
        match &self.long {
            Some(text) => text.as_bytes(),
            None => &self.key[..usize::from(self.key[SHORT]) & SHORT],
        }
    }

    /// Out of line, since the keys settle most comparisons, and the loops that make them stay small.
    #[inline(never)]
    fn has_text_of(&self, other: &Self) -> bool {
        self.long == other.long
    }

    /// Equal names have equal keys.
    #[inline]
    pub(crate) fn key(&self) -> u64 {
        u64::from_le_bytes(self.key)
    }
}

#[inline]
pub(super) fn key_of(text: &str) -> u64 {
    if text.len() > SHORT {
        return stable_hash(text) | HASHED;
    }
    text.bytes().rev().fold(0, |key, byte| key << 8 | u64::from(byte)) | (text.len() as u64) << 56
}

/// FNV-1a. Stored ids are made from it, so it may never change, which the standard hashers do not
/// promise.
pub fn stable_hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key() && (self.long.is_none() || self.has_text_of(other))
    }
}

impl Eq for Name {}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        self.utf8() == other.as_bytes()
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.utf8() == other.as_bytes()
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.long.is_none() && other.long.is_none() {
            return u64::from_be_bytes(self.key).cmp(&u64::from_be_bytes(other.key));
        }
        self.utf8().cmp(other.utf8())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Name {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl Default for Name {
    fn default() -> Self {
        Self::new("")
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl From<&Name> for Name {
    fn from(name: &Name) -> Self {
        name.clone()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl de::Visitor<'_> for Visitor {
            type Value = Name;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("text or a whole number")
            }

            fn visit_str<E>(self, text: &str) -> Result<Name, E> {
                Ok(text.into())
            }

            fn visit_u64<E>(self, number: u64) -> Result<Name, E> {
                Ok(i64::try_from(number).map_or_else(|_| number.to_string().into(), Name::of_whole))
            }

            // Some engines have no whole numbers, and write 7 as 7.0.
            fn visit_f64<E: de::Error>(self, number: f64) -> Result<Name, E> {
                let whole = (number.fract() == 0.0).then(|| number.to_string().into());
                whole.ok_or_else(|| E::invalid_value(de::Unexpected::Float(number), &self))
            }

            fn visit_i64<E>(self, number: i64) -> Result<Name, E> {
                Ok(number.to_string().into())
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}

/// Interns names, so that a long trace holds each once.
#[derive(Clone, Debug, Default)]
pub(super) struct NameInterner(FxHashMap<u64, Name>);

impl NameInterner {
    pub fn intern(&mut self, text: &str) -> Name {
        /// A running game may never stop making up ids and speech.
        const MAX_NAMES: usize = 1 << 14;
        if text.len() <= SHORT {
            return Name::new(text);
        }
        if self.0.len() >= MAX_NAMES {
            self.0.clear();
        }
        let known = self.0.entry(key_of(text)).or_insert_with(|| Name::new(text));
        if known == text { known.clone() } else { Name::new(text) }
    }
}
