use super::Stage;
use crate::game::{Name, Record, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EventKind {
    Spoke,
    Gestured,
    Took,
    Gave,
    Opened,
    Closed,
    Locked,
    Unlocked,
    Used,
    Read,
    Sat,
    Struck,
    Caught,
    Fell,
    Entered,
    Left,
}

impl EventKind {
    pub fn name(&self) -> Name {
        format!("{self:?}").into()
    }
}

/// Something that happened. Only those who saw or heard it are told.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub time: u32,
    pub kind: EventKind,
    pub by: Option<Name>,
    /// Who was spoken to or struck, or who or what gave up or got a prop.
    pub to: Option<Name>,
    /// The prop, door, seat or room concerned, or the first thing that a spoken line names.
    pub thing: Option<Name>,
    /// What was said or read.
    pub text: Option<Name>,
    pub gesture: Option<Name>,
}

impl Event {
    /// As a game reports it in a tick.
    pub fn to_record(&self) -> Record {
        let fields = [
            ("by", &self.by),
            ("to", &self.to),
            ("thing", &self.thing),
            ("text", &self.text),
            ("gesture", &self.gesture),
        ];
        let given = fields
            .into_iter()
            .filter_map(|(name, value)| Some((name, Value::Text(value.clone()?))));
        [("name", self.kind.name().into())].into_iter().chain(given).collect()
    }
}

impl Stage {
    /// A thing as a sentence names it: "Clara", or "the rose".
    pub fn called(&self, id: &Name) -> String {
        if self.who(id).is_some() { self.title(id) } else { format!("the {}", self.title(id)) }
    }

    /// An event as a line of a story.
    pub fn narrate(&self, event: &Event) -> String {
        let called = |id: &Name| self.called(id);
        let [by, to, thing] = [&event.by, &event.to, &event.thing]
            .map(|id| id.as_ref().map(called).unwrap_or_default());
        let text = event.text.as_deref().unwrap_or_default();
        match &event.kind {
            EventKind::Spoke if event.to == event.by => format!("{by}: “{text}”"),
            EventKind::Spoke => format!("{by}, to {to}: “{text}”"),
            EventKind::Gestured => {
                format!("{by} ({})", event.gesture.as_deref().unwrap_or_default())
            }
            EventKind::Took if event.to.is_some() => format!("{by} took {thing} from {to}."),
            EventKind::Took => format!("{by} took {thing}."),
            EventKind::Gave if event.to.as_ref().is_some_and(|to| self.who(to).is_some()) => {
                format!("{by} gave {thing} to {to}.")
            }
            EventKind::Gave => format!("{by} left {thing} at {to}."),
            EventKind::Read => format!("{by} read {thing}: “{text}”"),
            EventKind::Sat => format!("{by} sat on {thing}."),
            EventKind::Struck => format!("{by} struck {to}."),
            EventKind::Caught => format!("{by} caught {to}."),
            EventKind::Fell => format!("{by} fell."),

            kind => format!("{by} {} {thing}.", kind.name().to_lowercase()),
        }
    }
}
