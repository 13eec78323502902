//! A pin as JSON: its terms, and then its moments as a trace has them, one a line.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Pin, Terms};
use crate::{
    game::{
        Detail, Error,
        json::{self, Format},
    },
    trace::{Entry, EntryReader, EntryWriter},
};

const FORMAT: Format = Format { kind: "pin", version: 1 };

#[derive(Deserialize)]
struct Moments {
    moments: Vec<Box<RawValue>>,
}

impl Pin {
    pub(crate) fn schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let mut pin = FORMAT.schema::<Terms>(generator);
        let moments = schemars::json_schema!({
            "description": "The moments that led up to the pin, and last its own, each as an entry of a trace.",
            "type": "array",
            "items": Entry::schema(generator),
            "minItems": 1,
        });
        crate::game::schema::require(&mut pin, "moments", moments);
        pin
    }

    pub fn from_json(text: &str) -> Result<Self, Error> {
        let (terms, Moments { moments }): (Terms, _) = (FORMAT.parse(text)?, FORMAT.parse(text)?);
        let mut reader = EntryReader::default();
        let read = |(index, moment): (usize, &RawValue)| {
            reader
                .read(moment.get())
                .map_err(|error| Error::new(error.cause()).at(format!("moment {}", index + 1)))
        };
        let mut lead_up: Vec<Entry> =
            moments.iter().map(Box::as_ref).enumerate().map(read).collect::<Result<_, _>>()?;
        let moment = lead_up
            .pop()
            .ok_or_else(|| Error::new("a pin needs at least one moment").at("\"moments\""))?
            .tick;
        if moment.state.entity(&terms.actor).is_none() {
            return Err(Error::new(format!("the last moment has no entity {}", terms.actor))
                .at("\"actor\""));
        }
        Ok(Self { terms, lead_up, moment })
    }

    pub fn to_json(&self) -> String {
        let terms = serde_json::to_value(&self.terms).unwrap_or_default();
        let terms: String = terms
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| format!("{}: {value},\n", json::line(key)))
            .collect();
        let (mut writer, last) = (
            EntryWriter::with_detail(Detail::Entity),
            Entry { tick: self.moment.clone(), ..Entry::default() },
        );
        let moments: Vec<String> = self
            .lead_up
            .iter()
            .chain([&last])
            .map(|entry| writer.line(entry).trim_end().into())
            .collect();
        format!(
            "{{\n\"format\": \"{}\",\n{terms}\"moments\": [\n{}\n]\n}}\n",
            FORMAT.tag(),
            moments.join(",\n")
        )
    }
}
