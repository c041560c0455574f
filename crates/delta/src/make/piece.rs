//! The script for a mebibyte or less of plain bytes, before it is put in a frame.

use super::estimate::{estimate, estimate_moves, literal_bits, quick_size};
use super::matcher::Matcher;
use super::pair::Style;
use crate::buffers::shared;
use crate::error::Result;
use crate::format::columns;
use crate::format::frame::Frame;
use crate::format::script::{MAX_LINES_LENGTH, Move, write_spot};

/// Small enough to share a modest file among the cores.
pub const MAX_PLAIN: usize = 1 << 20;

#[derive(Default)]
pub struct Piece {
    /// The place of the new file that it belongs to.
    pub file: usize,
    pub moves: Vec<Move>,
    /// All but the moves, which are written once their frame is known.
    pub sections: Frame,
    /// Addresses of old data like the literals, each with a measure of how like.
    pub likeness: Vec<(usize, usize)>,
    /// About how many bytes it will take in the patch.
    pub estimate: usize,
    pub plain_size: usize,
    /// Whether it comes from inside a container.
    pub opened: bool,
    /// Whether its mends are the differences of whole records, which suit [`columns`].
    pub tabular: bool,
    /// The most layout, from an earlier piece, that a client still holds on reaching this one.
    pub layout_left: usize,
}

/// The most that a move takes.
const MAX_MOVE_SIZE: usize = 22;
/// A piece is aligned again only if it costs this many bytes, and this share of its plain ones.
const MIN_RETRIED: usize = 1024;
const RETRIED_SHARE: usize = 64;
/// Past this share, it is worth the dense index.
const COSTLY_SHARE: usize = 16;
/// The most that a keen alignment may cost, in percent of a wary one. It has to win clearly, since
/// the estimates leave out what a primer saves on literals.
const CONVINCING: usize = 80;
/// The same for a trial, where the dense index would do better than it did.
const PROMISING: usize = 94;
/// The same for a trial that leaves no need for a wary alignment at all.
const DECISIVE: usize = 60;
/// The bytes of a piece on which the styles are compared first.
const TRIAL: usize = 16 << 10;

impl Piece {
    /// Aligns in whichever style is cheaper, and tries a little of the piece to spare doing both.
    pub fn new(matcher: &Matcher, plain: &[u8], hint: usize) -> Result<Piece> {
        let bits = literal_bits(plain)?;
        let aligned = |plain, hint, style| Piece::aligned(matcher, plain, hint, bits, style);
        let percent = |keen: &Piece, wary: &Piece| keen.estimate * 100 / wary.estimate.max(1);
        let trial = |(at, address): (usize, usize), style| {
            let size = plain.len().min(TRIAL);
            let back = at - at.saturating_sub(size / 2).min(plain.len() - size);
            aligned(
                &plain[at - back..][..size],
                address.saturating_sub(back),
                style,
            )
        };
        if plain.len() > MAX_PLAIN / 2 {
            let middle = (plain.len() / 2, hint + plain.len() / 2);
            let wary = trial(middle, Style::Wary)?;
            if wary.is_costly() && percent(&trial(middle, Style::Keen)?, &wary) <= DECISIVE {
                return aligned(plain, hint, Style::Minute);
            }
        }

        let wary = aligned(plain, hint, Style::Wary)?;
        if wary.estimate < MIN_RETRIED.max(plain.len() / RETRIED_SHARE) {
            return Ok(wary);
        }
        let (style, enough) = match wary.is_costly() {
            true => (Style::Minute, PROMISING),
            false => (Style::Keen, CONVINCING),
        };
        let worst = wary.middle_literal(hint);
        if percent(&trial(worst, Style::Keen)?, &trial(worst, Style::Wary)?) > enough {
            return Ok(wary);
        }
        let keen = aligned(plain, hint, style)?;
        Ok(if percent(&keen, &wary) <= CONVINCING {
            keen
        } else {
            wary
        })
    }

    /// The most that it adds to a frame's sections.
    pub fn size(&self) -> usize {
        let sections = self.sections.sections();
        sections.iter().map(|section| section.len()).sum::<usize>()
            + MAX_MOVE_SIZE * self.moves.len()
    }

    fn aligned(
        matcher: &Matcher,
        plain: &[u8],
        hint: usize,
        literal_bits: usize,
        style: Style,
    ) -> Result<Piece> {
        let alignment = matcher.align(plain, hint, literal_bits, style);
        let mut piece = Piece {
            plain_size: plain.len(),
            ..Piece::default()
        };
        let (mut done, mut replacements) = (0, Vec::new());
        let mut echoes = alignment.echoes.into_iter().peekable();
        let mut last_end = hint;
        for stretch in alignment.stretches.into_iter().map(Some).chain([None]) {
            let range = stretch
                .as_ref()
                .map_or(plain.len()..plain.len(), |it| it.range.clone());
            let address = stretch.map_or(0, |it| it.range.start.wrapping_add_signed(it.offset));
            piece
                .sections
                .literals
                .extend_from_slice(&plain[done..range.start]);
            while let Some(echo) = echoes.next_if(|echo| echo.range.start < range.start) {
                let (at, weight) = (echo.range.start, echo.range.len() * ECHO / 8);
                let like = (at.wrapping_add_signed(echo.offset), weight);
                piece.likeness.extend((at >= done).then_some(like));
            }
            let literals = range.start - done;
            piece.likeness.extend(neighbours(last_end, literals));

            let (old, new) = (
                &matcher.base[address..][..range.len()],
                &plain[range.clone()],
            );
            let spots = piece.mend(old, new, &mut replacements);
            if literals + new.len() > 0 {
                piece.moves.push(Move {
                    literals,
                    address: address as u64,
                    length: new.len(),
                    spots,
                    ..Move::default()
                });
            }
            (done, last_end) = (range.end, address + new.len());
        }

        // Differences suit addresses and counts; new values suit text and pixels.
        let (added, replaced) = (estimate(&piece.sections.mends)?, estimate(&replacements)?);
        if replaced < added {
            piece.sections.mends = replacements;
            piece.moves.iter_mut().for_each(|each| each.replaces = true);
        }
        piece.estimate = added.min(replaced) + estimate(&piece.sections.spots)?;
        piece.try_columns(matcher.base, plain)?;
        if style != Style::Wary {
            piece.count_lines(matcher.base);
        }
        piece.estimate += estimate(&piece.sections.literals)? + estimate_moves(&piece.moves)?;
        Ok(piece)
    }

    fn is_costly(&self) -> bool {
        self.estimate > self.plain_size / COSTLY_SHARE
    }

    /// The position of the middle one of the literals, and the address that lines up with it.
    fn middle_literal(&self, mut address: usize) -> (usize, usize) {
        let (mut at, mut left) = (0, self.sections.literals.len() / 2);
        for each in &self.moves {
            if left < each.literals {
                break;
            }
            left -= each.literals;
            at += each.literals + each.length;
            address = each.address as usize + each.length;
        }
        (at + left, address + left)
    }

    /// Where most records of a table changed, it is cheaper to give every byte's difference than to
    /// say which ones differ. `estimate` is so far that of the spots and mends.
    fn try_columns(&mut self, base: &[u8], plain: &[u8]) -> Result<()> {
        /// The share of the plain bytes that must differ.
        const SHARE: usize = 32;
        const COLUMNS_TRIAL: usize = 64 << 10;
        if self.sections.mends.len() < MIN_RETRIED.max(plain.len() / SHARE) {
            return Ok(());
        }
        let (mut differences, mut at) = (Vec::new(), 0);
        for each in &self.moves {
            let (old, new) = (
                &base[each.address as usize..][..each.length],
                &plain[at + each.literals..],
            );
            differences.extend(old.iter().zip(new).map(|(old, new)| new.wrapping_sub(*old)));
            at += each.literals + each.length;
        }
        let size = differences.len();
        let trial =
            &differences[size.saturating_sub(COLUMNS_TRIAL) / 2..][..size.min(COLUMNS_TRIAL)];
        let cost = |bytes: &[u8]| {
            columns::compress(bytes).len() * size / bytes.len() + 2 * self.moves.len()
        };
        // Such spots and mends gain less on zstd than `estimate` supposes.
        let sparse = quick_size(3, &self.sections.spots)? + quick_size(3, &self.sections.mends)?;
        let pays = |cost: &usize| *cost < sparse;
        let Some(estimate) = Some(cost(trial))
            .filter(pays)
            .map(|_| cost(&differences))
            .filter(pays)
        else {
            return Ok(());
        };
        (self.estimate, self.tabular, self.sections.mends) = (estimate, true, differences);
        self.sections.spots.clear();
        for each in self.moves.iter_mut().filter(|each| each.length > 0) {
            (each.spots, each.replaces) = (1, false);
            write_spot(&mut self.sections.spots, 0, each.length);
        }
        Ok(())
    }

    /// Gives the copies of whole lines their counts, if that is what most of them are.
    fn count_lines(&mut self, base: &[u8]) {
        let lines = |each: &Move| {
            let copy = &base[each.address as usize..][..each.length];
            let whole = each.spots == 0 && copy.len() <= MAX_LINES_LENGTH && copy.ends_with(b"\n");
            whole.then(|| memchr::memchr_iter(b'\n', copy).count())
        };
        if 2 * self.moves.iter().filter_map(lines).count() > self.moves.len() {
            (self.moves.iter_mut()).for_each(|each| each.lines = lines(each).unwrap_or(0));
        }
    }

    /// Notes where `new` differs from `old`, and gives the count of spots.
    fn mend(&mut self, old: &[u8], new: &[u8], replacements: &mut Vec<u8>) -> usize {
        let (mut at, mut spots) = (0, 0);
        loop {
            let gap = shared(&old[at..], &new[at..]);
            at += gap;
            let pairs = old[at..]
                .iter()
                .zip(&new[at..])
                .take_while(|(old, new)| old != new);
            let length = pairs.clone().count();
            if length == 0 {
                return spots;
            }
            write_spot(&mut self.sections.spots, gap, length);
            self.sections
                .mends
                .extend(pairs.map(|(old, new)| new.wrapping_sub(*old)));
            replacements.extend_from_slice(&new[at..at + length]);
            (at, spots) = (at + length, spots + 1);
        }
    }
}

/// How much eight bytes of a short match say for the old data around them.
const ECHO: usize = 16;

/// The old data that `literals` new bytes at `address` replace or stand beside.
fn neighbours(address: usize, literals: usize) -> impl Iterator<Item = (usize, usize)> {
    const STEP: usize = 1024;
    const MAX_STEPS: usize = 8;
    let steps = (literals / 64).min(MAX_STEPS);
    let around = address.saturating_sub(steps * STEP / 2)..address + steps * STEP;
    around.step_by(STEP).map(|address| (address, ECHO / 2))
}
