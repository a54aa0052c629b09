// What school grammar says of a gap between two words, by the Kyoto corpora's conventions. A treebank of written
// Japanese has too few polite forms, dropped particles and greetings to teach them, so the chunker starts from these
// rules and learns only their exceptions, and the gaps inside runs of nouns.

import type { Word } from './words.ts';

export const [JOINS, UNSURE, STARTS] = [-1, 0, 1];
/** Too sure for any exception. An encyclopaedia's runs of nouns would otherwise teach the chunker to join 昨日|友達と. */
const MUST_START = 10;
const MUST_JOIN = -MUST_START;

const setOf = (words: string) => new Set(words.split(' '));

/** They make a verb of the noun before them: 説明する, ご確認ください. */
const LIGHT_VERBS = setOf(
  'する できる 出来る いたす 致す なさる いただく 頂く いただける 頂ける くださる 下さる 申し上げる 願う 願える',
);
/** After て, whatever the dictionary takes them for. */
const AUXILIARY_VERBS = setOf(
  'いる ある おる いく 行く ゆく くる 来る みる しまう おく もらう もらえる 貰う くれる あげる やる いただく 頂く いただける 頂ける ' +
    'くださる 下さる まいる 参る いらっしゃる ほしい 欲しい ない ござる',
);
const COPULAR = setOf('ある ない 無い ござる');
const BECOMING = setOf('なる する できる');
const JUDGEMENTS = setOf('いい よい 良い ならない なる いける だめ ダメ かまう 構う');
/** Formal nouns that are endings of the predicate before them. */
const ENDINGS = setOf('の ん よう みたい そう ふう まま');
/** The same, when the copula follows. */
const MODAL_NOUNS = setOf('わけ 訳 はず つもり もん');
/** The dictionary's particles, but nouns after a predicate: 驚く|ほど. */
const DEGREES = setOf('ほど くらい ぐらい');
const THINGS = setOf('こと 事');
const TIMES = setOf(
  '今日 きょう 昨日 きのう 明日 あした 今朝 今夜 今晩 昨夜 昨晩 一昨日 明後日 先日 本日 毎日 毎朝 毎晩 毎週 毎月 毎年 今週 先週 来週 ' +
    '今月 先月 来月 今年 去年 昨年 来年 今度 今回 最近 今 さっき',
);
/** Adverbs that may also begin a compound: 絶対王政. */
const ADVERBIAL_NOUNS = setOf('以前 昔 今後 将来 普段 結局 絶対 全部 みんな 皆 一番 大変 たくさん');

const KIN = setOf('父 母 兄 姉 弟 妹 夫 妻 息子 娘 長男 長女 次男 次女 友人');
/** They say something of the noun before them, whose particle is dropped. */
const PREDICATE_NOUNS = setOf('たっぷり 抜群 満点 同様');
/** An amount is a chunk of its own, as in 送料|500円. A date is not, and neither is a number that names: 国道1号. */
const AMOUNT_UNIT = /^(?:[円人名個台枚本冊点位歳勝敗割倍回%]|ドル|種類|クラス|k?[gm]|[cm]m)$/;
const DATE_UNIT = /^[年月日時分]$/;

const isNoun = (word?: Word) => word?.pos === '名詞';
const isParticle = (word?: Word) => word?.pos === '助詞';
const isPredicate = (word?: Word) => word !== undefined && word.form !== '*';
const isCopula = (word?: Word) => word?.pos === '助動詞' && (word.lemma === 'だ' || word.lemma === 'です');
const isTe = (word?: Word) => word?.subPos === '接続助詞' && (word.key === 'て' || word.key === 'で');
const isHonorific = (word?: Word) => word?.pos === '接頭詞' && ['お', 'ご', '御'].includes(word.key);
const isFocus = (word?: Word) => isParticle(word) && (word!.key === 'は' || word!.key === 'も');

/** Whether the words from `at` on are those of ことがある, ことができる or ことになる. */
function isIdiomOfThing(words: readonly Word[], at: number): boolean {
  const [thing, particle, verb] = [words[at], words[at + 1], words[at + 2]];
  if (!thing || !verb || !THINGS.has(thing.key) || !isPredicate(words[at - 1])) return false;
  if (particle!.key === 'に') return verb.lemma === 'なる' || verb.lemma === 'する';
  return ['が', 'も', 'は'].includes(particle!.key) && (COPULAR.has(verb.lemma) || /^(でき|出来)る$/.test(verb.lemma));
}

/** Whether a verb or an adjective only ends the predicate that is before it. */
function goesOn(words: readonly Word[], at: number): boolean {
  const { lemma, subPos } = words[at]!;
  // は and も may come between: 高くはない, ではない.
  const place = isFocus(words[at - 1]) ? at - 2 : at - 1;
  const [before, earlier] = [words[place], words[place - 1]];
  if (!before) return false;
  if (isIdiomOfThing(words, at - 2)) return true;
  if (isTe(before)) return AUXILIARY_VERBS.has(lemma) || (place < at - 1 && JUDGEMENTS.has(lemma)) || subPos !== '自立';
  if (before.key === 'ば' || before.key === 'なきゃ' || before.key === 'ちゃ') return JUDGEMENTS.has(lemma);
  if (['で', 'でも', 'じゃ'].includes(before.key) && COPULAR.has(lemma)) return true;
  if (before.key === 'かも') return /^(しれ|知れ)る$/.test(lemma);
  if (/^(形容詞|特殊・(ナイ|タイ))/.test(before.conjugation) && before.form === '連用テ接続') {
    return lemma === 'なる' || lemma === 'する' || lemma === 'ない';
  }
  if (before.key === 'に' && earlier) {
    const isAdjectival = /形容動詞語幹|助動詞語幹/.test(earlier.subPos + earlier.detail) || earlier.key === '的';
    if (isAdjectival) return BECOMING.has(lemma);
    if (earlier.key === 'ご覧' || isHonorific(words[place - 2])) return lemma === 'なる';
  }
  return subPos !== '自立' && !isParticle(words[at - 1]);
}

function beforePredicate(words: readonly Word[], at: number): number {
  const [before, word] = [words[at - 1]!, words[at]!];
  if (goesOn(words, at)) return JOINS;
  if (isNoun(before) && LIGHT_VERBS.has(word.lemma)) return before.subPos === '副詞可能' ? UNSURE : JOINS;
  if (before.pos === '副詞') return word.lemma === 'する' && !/^[こそあど]う$/.test(before.key) ? UNSURE : STARTS;
  if (before.pos === '動詞' && before.form === '連用形') return isHonorific(words[at - 2]) ? JOINS : UNSURE;
  // A stem that is no predicate is more often a piece of a noun.
  if (isNoun(before) || before.pos === '記号') {
    const next = words[at + 1];
    const isStem =
      /連用形|ガル接続|体言接続/.test(word.form) && next?.pos !== '助動詞' && !isTe(next) && next?.key !== '、';
    return isStem || before.subPos === 'ナイ形容詞語幹' || before.pos === '記号' ? UNSURE : STARTS;
  }
  return STARTS;
}

function beforeFormalNoun(words: readonly Word[], at: number): number {
  const [before, word, next] = [words[at - 1]!, words[at]!, words[at + 1]];
  if (isIdiomOfThing(words, at)) return JOINS;
  if (ENDINGS.has(word.key)) return word.key === 'よう' && isNoun(next) ? UNSURE : JOINS;
  if (MODAL_NOUNS.has(word.key) && isPredicate(before)) return isCopula(next) ? JOINS : UNSURE;
  return isPredicate(before) || isParticle(before) ? STARTS : UNSURE;
}

/** Between two nouns, or a noun and a prefix. */
function withinNouns(words: readonly Word[], at: number): number {
  const [before, word] = [words[at - 1]!, words[at]!];
  if (isHonorific(word)) return STARTS;
  const standsAlone = !isNoun(words[at - 2]) && words[at - 2]?.pos !== '接頭詞';
  if (before.subPos === '代名詞') return word.subPos === '数' || word.key === '自身' ? UNSURE : STARTS;
  if (standsAlone && TIMES.has(before.key)) return /^(?:以[降来]|[上中下]旬)$/.test(word.key) ? UNSURE : MUST_START;
  if (standsAlone && ADVERBIAL_NOUNS.has(before.key)) return STARTS;
  if (word.subPos === '数' && before.subPos !== '数' && before.subPos !== '固有名詞' && !DATE_UNIT.test(before.key)) {
    const unit = words.slice(at).find(({ subPos, key }) => subPos !== '数' && !/^[.,]$/.test(key));
    if (unit && AMOUNT_UNIT.test(unit.key)) return STARTS;
  }
  if (KIN.has(before.key) && /^\p{sc=Katakana}/u.test(word.key)) return STARTS;
  if (PREDICATE_NOUNS.has(word.key) && before.pos === '名詞') return STARTS;
  if (word.subPos === '代名詞' && word.key.length > 1) return STARTS;
  return UNSURE;
}

/** Inside a URL, an address or a code, which the dictionary cuts at every sign. Elsewhere a sign may end a chunk. */
function isWithinCode(words: readonly Word[], at: number): boolean {
  const isAscii = (word?: Word) => word !== undefined && /^[!-~]+$/.test(word.text);
  if (!isAscii(words[at]) || !isAscii(words[at - 1])) return false;
  for (let before = at; isAscii(words[before]); before--) if (/[/@]/.test(words[before]!.text)) return true;
  return /\w/.test(words[at - 1]!.text);
}

/** For the gap before the word at `at`, which is not the first. `words` are all that has been heard. */
export function verdictOf(words: readonly Word[], at: number): number {
  const [before, word] = [words[at - 1]!, words[at]!];
  if (word.cutFrom) return UNSURE;
  if (isWithinCode(words, at)) return MUST_JOIN;
  // A sound that is drawn out or cut short.
  if (/^[ー〜っッ]+$/.test(word.key)) return JOINS;
  if (before.subPos === '括弧開' || before.pos === '接頭詞') return JOINS;
  if (word.pos === '記号') {
    if (word.subPos === '括弧開') return isNoun(before) || before.pos === '記号' ? UNSURE : STARTS;
    if (/^[!?]+$/.test(word.key)) return JOINS;
    return word.subPos === '一般' || word.subPos === 'アルファベット' ? UNSURE : JOINS;
  }
  if (DEGREES.has(word.key) && isPredicate(before)) return STARTS;
  if (word.pos === '助詞' || word.pos === '助動詞') return before.subPos === '読点' ? UNSURE : JOINS;
  if (before.subPos === '読点') return before.key === '、' && word.subPos !== '数' ? STARTS : UNSURE;
  if (word.pos === '動詞' || word.pos === '形容詞') return beforePredicate(words, at);
  if (/^[!?☆★♪]+$/.test(before.key)) return STARTS;
  if (before.pos === '記号' || before.pos === 'フィラー' || word.pos === 'フィラー') return UNSURE;
  if (word.subPos === '接尾' || word.subPos === '特殊') return isParticle(before) ? UNSURE : JOINS;
  if (word.subPos === '非自立') return beforeFormalNoun(words, at);
  if (isNoun(before))
    return isNoun(word) || word.pos === '接頭詞'
      ? withinNouns(words, at)
      : word.pos === '感動詞' && word.key.length > 3
        ? STARTS
        : UNSURE;
  return isPredicate(before) && /連用形|ガル接続|体言接続特殊|未然/.test(before.form) && before.pos !== '助動詞'
    ? UNSURE
    : STARTS;
}
