//! The capture format: fields that each end with U+007F, and then a full stop.
//!
//! | Record | Fields |
//! |---|---|
//! | Header | `gannet1`, document id, address, title |
//! | Start of an element | `<`, tag, element id or 0, tree scope, flags |
//! | Attribute of that element | `@`, name, value |
//! | Text | `'`, flags, text |
//! | End of an element | `>` |
//! | Amendment, after the whole tree | `!`, the number of an element or text from 1, flags to add to it |
//!
//! One string crosses from a page several times faster than an array of objects does. It crosses as JSON,
//! in which U+007F is the one control character that is not written as six.

use super::CaptureError;
use crate::facts::Flags;

pub struct Header<'c> {
    pub document: u32,
    pub url: &'c str,
    pub title: &'c str,
}

pub enum Record<'c> {
    Open { tag: &'c str, element: u32, scope: u32, flags: Flags },
    Text { flags: Flags, text: &'c str },
    Close,
}

pub struct Records<'c>(&'c str);

/// The header, and the records of the tree.
pub fn split(capture: &str) -> Result<(Header<'_>, Records<'_>), CaptureError> {
    let mut fields = Records(capture);
    if fields.field()? != "gannet1" {
        return Err(CaptureError::Version);
    }
    let header = Header { document: fields.number()?, url: fields.field()?, title: fields.field()? };
    Ok((header, fields))
}

/// The amendments at the end of a capture, each with the index of its node.
pub fn amendments(rest: &str) -> Result<impl Iterator<Item = Result<(usize, Flags), CaptureError>>, CaptureError> {
    let mut fields = Records(rest.strip_suffix('.').ok_or(CaptureError::Malformed)?);
    Ok(std::iter::from_fn(move || (!fields.0.is_empty()).then(|| fields.amendment())))
}

impl<'c> Records<'c> {
    /// What follows the records that have been read.
    pub fn rest(self) -> &'c str {
        self.0
    }

    /// The attributes of the element that has just been opened.
    pub fn attributes(&mut self) -> impl Iterator<Item = (&'c str, &'c str)> {
        std::iter::from_fn(|| {
            self.0 = self.0.strip_prefix("@\x7f")?;
            Some((self.field().ok()?, self.field().ok()?))
        })
    }

    fn record(&mut self) -> Result<Record<'c>, CaptureError> {
        Ok(match self.field()? {
            "<" => Record::Open {
                tag: self.field()?,
                element: self.number()?,
                scope: self.number()?,
                flags: self.flags()?,
            },
            "'" => Record::Text { flags: self.flags()?, text: self.field()? },
            ">" => Record::Close,
            _ => return Err(CaptureError::Malformed),
        })
    }

    fn amendment(&mut self) -> Result<(usize, Flags), CaptureError> {
        match self.field()? {
            "!" => Ok((self.number()? as usize, self.flags()?)),
            _ => Err(CaptureError::Malformed),
        }
    }

    fn field(&mut self) -> Result<&'c str, CaptureError> {
        // Most fields are a few bytes long, too short for a vectorised search to pay.
        let end = self.0.bytes().position(|byte| byte == 0x7f).ok_or(CaptureError::Malformed)?;
        let field = &self.0[..end];
        self.0 = &self.0[end + 1..];
        Ok(field)
    }

    fn number(&mut self) -> Result<u32, CaptureError> {
        self.field()?.parse().map_err(|_| CaptureError::Malformed)
    }

    fn flags(&mut self) -> Result<Flags, CaptureError> {
        self.number().map(Flags::from_bits_truncate)
    }
}

impl<'c> Iterator for Records<'c> {
    type Item = Result<Record<'c>, CaptureError>;

    fn next(&mut self) -> Option<Self::Item> {
        (!matches!(self.0.as_bytes(), [] | [b'!' | b'.', ..])).then(|| self.record())
    }
}
