//! Who hears a line, and what they take from it: the thing that it names, an insult, and who loves
//! or hates whom.

use serde::{Deserialize, Serialize};

use super::{
    Area, CharacterId, Claim, Event, EventKind, Kind, Passion, Stage, mind::Belief,
    perceive::Audience, thing::Place,
};
use crate::game::{Name, expr::continues_word};

/// From how many cells a line is overheard, in the room or through an open door.
const HEARING_RANGE: i32 = 6;
/// How a feeling toward someone changes when they say something rude.
const INSULT: i32 = -20;

/// The words that characters understand, each in all its forms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Words {
    pub love: Vec<String>,
    pub hate: Vec<String>,
    pub insult: Vec<String>,
    /// Before one of the others, these undo it.
    pub denial: Vec<String>,
    /// The listener.
    pub you: Vec<String>,
    /// The speaker.
    pub me: Vec<String>,
}

impl Default for Words {
    fn default() -> Self {
        let list = |words: &str| words.split(' ').map(Into::into).collect();
        Self {
            love: list("love loves loved adore adores adored"),
            hate: list("hate hates hated despise despises loathe loathes detest detests"),
            insult: list("fool idiot coward liar bore scoundrel disgrace fraud oaf stupid"),
            denial: list("not never no cannot don't doesn't didn't can't isn't aren't"),
            you: list("you"),
            me: list("i me"),
        }
    }
}

fn words_of(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace('’', "'");
    let words = text
        .split(|letter: char| letter == '_' || !continues_word(letter) && letter != '\'')
        .map(|word| word.trim_matches('\''));
    words.filter(|word| !word.is_empty()).map(Into::into).collect()
}

fn is_among(list: &[String], word: &str) -> bool {
    list.iter().any(|known| known == word || known.to_lowercase() == word)
}

impl Words {
    /// Where the first of these words stands, unless it is denied.
    fn asserted(&self, list: &[String], sentence: &[String]) -> Option<usize> {
        let at = sentence.iter().position(|word| is_among(list, word))?;
        sentence[at.saturating_sub(3)..at]
            .iter()
            .all(|word| !is_among(&self.denial, word))
            .then_some(at)
    }
}

/// A thing that a sentence names, and at which word.
type Mention = (usize, u32);

impl Stage {
    /// What a character has heard or read of loves and hatreds, oldest first.
    pub fn claims(&self, who: CharacterId) -> &[Claim] {
        &self.person(who).mind.claims
    }

    pub fn is_true(&self, claim: &Claim) -> bool {
        let pair = self.who(&claim.who).zip(self.who(&claim.toward));
        pair.and_then(|(who, toward)| Passion::of(self.feeling(who, toward))) == Some(claim.passion)
    }

    /// How many of the others' loves and hatreds a character has truly heard of, and how many there
    /// are.
    pub fn secrets(&self, who: CharacterId) -> (usize, usize) {
        let feelings = self
            .characters()
            .filter(|other| *other != who)
            .flat_map(|it| &self.person(it).mind.feelings);
        let found = self
            .claims(who)
            .iter()
            .filter(|claim| claim.who != *self.id(who) && self.is_true(claim));
        (found.count(), feelings.filter(|(_, feeling)| Passion::of(*feeling).is_some()).count())
    }

    pub(super) fn say(&mut self, who: CharacterId, to: u32, text: &Name) {
        let (speaker, hearers) = (self.person(who).thing, self.hearers(who, to));
        let named = self.mentions(who, &words_of(text));
        // A prop is likelier to be what a line is about than a person is, who may only be
        // addressed.
        let subjects =
            named.iter().map(|(_, thing)| *thing).filter(|thing| ![speaker, to].contains(thing));
        let about = subjects.min_by_key(|thing| self.thing(*thing).kind != Kind::Prop);
        let claims = self.claims_in(who, text, speaker, Some([speaker, to]));
        for hearer in hearers.iter().copied().filter(|hearer| *hearer != who) {
            self.note(hearer, speaker);
            for (_, thing) in &named {
                self.pass_on(who, hearer, *thing);
            }
            for claim in &claims {
                self.accept(hearer, claim);
            }
        }
        let words = &self.shared.scene.words;
        let rude =
            sentences(text).any(|(sentence, _)| words.asserted(&words.insult, &sentence).is_some());
        if let Some(listener) =
            self.character(to).filter(|it| rude && *it != who && hearers.contains(it))
        {
            self.change_feeling(listener, who, INSULT);
        }
        let event = Event {
            to: Some(self.id_of(to)),
            text: Some(text.clone()),
            ..self.event(EventKind::Spoke, who, about)
        };
        self.publish(event, hearers);
    }

    pub(super) fn read_words(&mut self, who: CharacterId, thing: u32, text: &Name) {
        for claim in &self.claims_in(who, text, thing, None) {
            self.accept(who, claim);
        }
        self.publish(
            Event { text: Some(text.clone()), ..self.event(EventKind::Read, who, Some(thing)) },
            [who],
        );
    }

    fn hearers(&self, who: CharacterId, to: u32) -> Audience {
        let Place::Floor { cell, room } = self.body(who).place else { return Audience::new() };
        let is_open_door = |it: &u32| {
            self.thing(*it).kind == Kind::Door && self.thing(*it).is(&self.shared.keys.open)
        };
        let doors = self.thing(room).holds.iter().copied().filter(is_open_door);
        let mut hearers: Audience =
            doors.chain([room]).flat_map(|thing| self.audience(thing)).collect();
        hearers.sort_unstable();
        hearers.dedup();
        hearers.retain(|hearer| {
            let near = self
                .body(*hearer)
                .cell()
                .is_some_and(|there| Area::of(cell).reaches(there, HEARING_RANGE));
            // The speaker calls after a listener who has walked off in mid-sentence.
            self.is_able(*hearer) && (near || self.person(*hearer).thing == to)
        });
        hearers
    }

    /// The things known to a character that these words name, in their order. Of two with one name,
    /// it means the nearer.
    fn mentions(&self, who: CharacterId, words: &[String]) -> Vec<Mention> {
        let here = self.body(who).cell().unwrap_or_default();
        let mut found = Vec::new();
        for known in &self.person(who).mind.known {
            let name = known
                .entity
                .attributes
                .value(&self.shared.keys.name)
                .and_then(|name| name.as_text());
            let name = words_of(name.unwrap_or(&known.entity.id));
            let far = known
                .entity
                .position
                .map_or(i32::MAX, |it| Area::of(it.cell()).gap(here).iter().sum());
            let starts =
                (0..words.len()).filter(|at| !name.is_empty() && words[*at..].starts_with(&name));
            found.extend(starts.map(|at| (at, std::cmp::Reverse(name.len()), far, known.thing)));
        }
        found.sort_unstable();
        found.dedup_by_key(|(at, ..)| *at);
        found.into_iter().map(|(at, .., thing)| (at, thing)).collect()
    }

    /// "Ann loves Bob", "I hate Bob" and "I love you" are claims. A question or a denial is none.
    fn claims_in(
        &self,
        who: CharacterId,
        text: &str,
        source: u32,
        parties: Option<[u32; 2]>,
    ) -> Vec<Claim> {
        let words = &self.shared.scene.words;
        let mut claims = Vec::new();
        for (sentence, _) in sentences(text).filter(|(_, asks)| !asks) {
            for (list, passion) in [(&words.love, Passion::Loves), (&words.hate, Passion::Hates)] {
                let Some(verb) = words.asserted(list, &sentence) else { continue };
                let mut people = self.mentions(who, &sentence);
                people.retain(|(_, thing)| self.character(*thing).is_some());
                for (pronouns, thing) in
                    [&words.me, &words.you].into_iter().zip(parties.into_iter().flatten())
                {
                    people.extend(
                        (0..sentence.len())
                            .filter(|at| is_among(pronouns, &sentence[*at]))
                            .map(|at| (at, thing)),
                    );
                }
                people.sort_unstable();
                let subject = people.iter().rfind(|(at, _)| *at < verb).map(|(_, thing)| *thing);
                let object = people.iter().find(|(at, _)| *at > verb).map(|(_, thing)| *thing);
                claims.extend(
                    subject.zip(object).filter(|(subject, object)| subject != object).map(
                        |(subject, object)| Claim {
                            who: self.id_of(subject),
                            passion,
                            toward: self.id_of(object),
                            source: self.id_of(source),
                        },
                    ),
                );
            }
        }
        claims
    }

    fn accept(&mut self, who: CharacterId, claim: &Claim) {
        let claims = &mut self.person_mut(who).mind.claims;
        claims.retain(|old| old.who != claim.who || old.toward != claim.toward);
        claims.push(claim.clone());
        if let Some(thing) = self.find(&claim.who) {
            self.reconsider(who, thing);
        }
    }

    /// A hearer who does not know where a thing is takes the speaker's belief, less the speaker's
    /// private knowledge.
    fn pass_on(&mut self, speaker: CharacterId, hearer: CharacterId, thing: u32) {
        let is_new =
            self.person(hearer).mind.knows(thing).is_none_or(|known| known.place == Place::Nowhere);
        let told = self
            .person(speaker)
            .mind
            .knows(thing)
            .filter(|_| is_new && thing != self.person(speaker).thing);
        if let Some(known) = told.cloned() {
            if let Place::In(parent) | Place::Floor { room: parent, .. } = known.place
                && parent != thing
            {
                self.pass_on(speaker, hearer, parent);
            }
            self.believe(hearer, Belief { visible: false, ..known });
            self.look(hearer);
        }
    }
}

/// Each sentence's words, and whether it is a question.
fn sentences(text: &str) -> impl Iterator<Item = (Vec<String>, bool)> {
    text.split_inclusive(['.', '!', '?', ';'])
        .map(|sentence| (words_of(sentence), sentence.ends_with('?')))
}
