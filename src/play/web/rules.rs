//! The game's description, compiled again whenever it or a file that it uses is saved.

use crate::{Game, Settings, Source};

pub(super) struct Rules {
    pub(super) source: Source,
    pub(super) settings: Settings,
    /// Why the file, as last saved, cannot be played.
    pub(super) problem: Option<String>,
    /// Of the files that its defines and subgames were last read from.
    stamp: u64,
    /// That of the last version to compile.
    digest: Option<u64>,
}

pub(super) enum Edit {
    /// A new version, though it may differ only in its metadata.
    Playable(Game),
    Broken,
}

impl Rules {
    pub(super) fn new(source: Source, settings: Settings) -> Self {
        Self {
            source,
            settings,
            problem: None,
            stamp: 0,
            digest: None,
        }
    }

    pub(super) fn compile(&mut self) -> Edit {
        self.stamp = self.settings.stamp(&self.source);
        self.settings.forget_defs();
        let compiled = Game::compile(&self.source, &self.settings);
        self.problem = compiled.as_ref().err().map(|errors| errors.render(false));
        self.digest = compiled.as_ref().ok().map(|game| game.digest());
        compiled.map_or(Edit::Broken, Edit::Playable)
    }

    /// What has become of the game, if anything has since the last call.
    pub(super) fn look(&mut self) -> Option<Edit> {
        // A file that is missing is in the middle of being saved.
        let path = self.source.path().filter(|path| path.is_file());
        let saved = path.and_then(|path| Source::read(path).ok());
        if let Some(saved) = saved.filter(|saved| saved.text() != self.source.text()) {
            self.source = saved;
            return Some(self.compile());
        } else if self.settings.stamp(&self.source) == self.stamp {
            return None;
        }
        // The file that was saved may be one that the game makes no use of.
        let before = self.digest;
        Some(self.compile()).filter(|_| before.is_none() || before != self.digest)
    }
}
