//! Seeded text that is spread as developers' notes are: a few very common words, and a long tail of
//! names and identifiers.

const GLUE: &str =
    "the a of to and in is for with on that it when we not should be this from as are but by after before";
const COMMON: &str = "test build error file service request user config database deploy function cache query api \
    server client branch release migration schema token timeout retry queue worker index log metric module \
    handler endpoint version dependency script pipeline container cluster session header payload response table \
    column commit review bug fix feature flag environment staging production memory thread lock socket parser \
    format type interface library package install upgrade rollback backup secret permission role account invoice \
    payment order customer email webhook event job schedule limit batch stream buffer path folder template style \
    lint coverage fixture mock assertion panic exception warning latency throughput replica shard proxy route \
    prefer avoid always never use run check update remove rename return fail pass slow flaky broken missing";
const SYLLABLES: [&str; 24] = [
    "ba", "cor", "den", "fil", "gra", "hex", "jun", "kel", "lo", "mar", "nim", "ox", "pra", "quo", "ril",
    "sto", "tan", "ul", "ver", "wix", "yar", "zen", "tri", "pel",
];
const VOCABULARY: f64 = 50_000.0;
/// Without it, the commonest word would be in most notes.
const FLATTENING: f64 = 8.0;

pub struct Corpus {
    random: fastrand::Rng,
    glue: Vec<&'static str>,
    common: Vec<&'static str>,
}

impl Corpus {
    pub fn new(seed: u64) -> Self {
        let (glue, common) = (GLUE.split(' ').collect(), COMMON.split_whitespace().collect());
        Self { random: fastrand::Rng::with_seed(seed), glue, common }
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.random.usize(..end)
    }

    pub fn note(&mut self) -> String {
        let length = self.random.usize(8..40);
        self.words(length) + "."
    }

    pub fn words(&mut self, count: usize) -> String {
        (0..count).map(|_| self.word()).collect::<Vec<_>>().join(" ")
    }

    fn word(&mut self) -> String {
        match self.random.u8(..100) {
            0..40 => self.glue[self.random.usize(..self.glue.len())].into(),
            40..44 => format!("{}_{}", self.term(), self.term()),
            _ => self.term(),
        }
    }

    /// Zipf's law: a rank is as likely as its inverse.
    fn term(&mut self) -> String {
        let rank = (FLATTENING * (VOCABULARY / FLATTENING).powf(self.random.f64()) - FLATTENING) as usize;
        let digits =
            std::iter::successors(Some(rank), |rest| Some(rest / SYLLABLES.len()).filter(|rest| *rest > 0));
        self.common
            .get(rank)
            .map_or_else(|| digits.map(|it| SYLLABLES[it % SYLLABLES.len()]).collect(), |it| (*it).into())
    }
}
