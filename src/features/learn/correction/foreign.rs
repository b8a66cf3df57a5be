//! The plainest cues in other languages, a row a language. A space stands for a word's edge, and
//! `^` for the start of a clause.

use super::cues::Weight;

const CUES: &[&str] = &[
    // Spanish
    " no uses |^nunca uses |^nunca hagas |^deja de |^no vuelvas a |^no hagas |^no toques | te dije que | te he dicho | siempre usamos |^usa siempre |^siempre usa |^a partir de ahora | sin preguntar| antes de hacer commit|^no añadas |^no agregues |^no borres ",
    // Portuguese
    "^não use |^nunca use |^nunca faça |^pare de |^para de |^não faça |^não mexa | já te disse | já falei | sempre usamos |^use sempre |^sempre use |^sempre rode |^de agora em diante | sem perguntar| sem me perguntar",
    // French
    "^n'utilise |^n'utilisez |^arrête de |^arrête d'|^arrêtez de |^ne fais jamais |^ne fais plus |^ne touche |^ne modifie jamais |^ne pousse | je t'ai dit | je t'ai déjà | on utilise toujours |^utilise toujours |^désormais |^dorénavant |^à partir de maintenant | sans me demander| sans demander",
    // German
    "^hör auf |^hör bitte auf |^hör endlich auf | ungefragt | nie wieder | ab jetzt | ab sofort | in zukunft bitte | ich habe dir gesagt | hab dir doch gesagt | dir schon gesagt |^benutze nie|^verwende nie|^benutze immer |^verwende immer |^nutze immer |^bitte immer |^bitte nie|^bitte keine | wir benutzen hier | wir verwenden hier | wir nutzen hier | ohne zu fragen|^frag mich ",
    // Italian
    "^non usare |^smettila di |^smetti di |^non fare mai |^non toccare | ti ho detto | ti avevo detto |^usa sempre | usiamo sempre |^d'ora in poi | senza chiedere",
    // Dutch
    "^gebruik nooit |^gebruik altijd |^gebruik geen |^stop met |^voortaan | zonder te vragen",
    // Polish
    "^nie używaj |^przestań |^nigdy nie rób |^zawsze używaj | mówiłem ci |^od teraz | bez pytania",
    // Turkish
    " kullanma |^bundan sonra | sormadan ",
    // Russian and Ukrainian
    "не используй|^перестань |^хватит |^прекрати |^никогда не дела|^не трогай |^не делай |^не коммить |^не добавляй |я же говорил|я же просил|я же сказал|всегда используй|всегда запускай|^впредь |без спроса|^больше так не |не використовуй|завжди використовуй",
    // Chinese
    "不要再|别再|別再|不要用|别用|不要使用|不许|不准|以后都|以后不要|以后请|以後不要|我说过|跟你说过|说了多少|不要擅自|不要随便|先问我|统一用|每次都要|以后提交|以后先|以后要|以后记得|下次先|下次记得|下次不要|不要直接|不要自己|谁让你",
    // Japanese
    "勝手に|使わないで|しないでください|しないで。|しないで |やめて|今後は|これからは|次からは|言ったよね|言いましたよね|何度も言|必ず先に|前に必ず|必ずテスト",
    // Korean
    "하지 마|하지마|쓰지 마|쓰지마|앞으로는|말했잖아|마음대로|멋대로|전에 항상|다음부터",
];
/// Words by which an order holds for this occasion only.
const ONCE: &str = " todavía | por ahora | aún | ainda | por enquanto | pour l'instant | noch nicht | erstmal | per ora | пока |暂时|先不|まだ|今回|아직";

pub fn weigh(sentence: &str) -> Weight {
    let mut marked = format!(
        " ^{} ",
        sentence
            .replace([',', ';', ':'], " ^")
            .replace(['.', '!', '¡'], " ")
    );
    marked = marked.replace("^ ", "^");
    for politeness in ["por favor ", "per favore ", "пожалуйста "] {
        marked = marked.replace(politeness, "");
    }
    let spaced = marked.replace('^', "");
    let has = |row: &str| {
        row.split('|')
            .any(|cue| marked.contains(cue) || spaced.contains(cue))
    };
    if CUES.iter().any(|row| has(row)) && !has(ONCE) {
        Weight::Clear
    } else {
        Weight::Nothing
    }
}
