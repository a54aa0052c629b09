import type { Lexicon } from './lexicon.ts';

/** Chinese counts in the same characters. */
export const hanNumbers: Lexicon = {
  cardinals: '〇/零 一 二/两/兩 三 四 五 六 七 八 九',
  scales: { 十: 1, 百: 2, 千: 3, '万/萬': 4, '億/亿': 8, 兆: 12 },
  compounds: 'text',
  // They are also parts of ordinary words, such as 一緒 and 十分.
  unsure: true,
  units: {},
};

/** What comes before a negative in a word or phrase that is no negation, such as `must`, `may` or `sorry`. */
const SET_PHRASES = (
  'かもしれ かも知れ (?:なければ|なくては|ねば|て)な[らり] (?:なくては|なくちゃ|なきゃ|ないと|なければ)(?:い|行)け 違い(?:あり)? ' +
  'す[みい] 済み すま 申し訳(?:あり|ござい)? 少 すく 危 あぶ 汚 幼 切 情け もったい つまら くだら たまら とんでも だらし ' +
  '仕方が? しょうが 過ぎ すぎ しか.{0,8} ざるを?[得え] にはいられ じゃ(?=ない[。！!]?か) 行 おこ'
).replaceAll(' ', '|');

export const ja: Lexicon = {
  ...hanNumbers,
  loose: {
    'ひとつ/ひとり/初': [1],
    'ふたつ/ふたり/両': [2],
    みっつ: [3],
    半: [1, 2, 0.5, 6, 30, 50],
    正午: [12],
  },
  minus: 'マイナス',
  units: {
    dollar: 'ドル/米ドル',
    canadianDollar: 'カナダドル/カナダ・ドル',
    australianDollar: '豪ドル/オーストラリアドル/オーストラリア・ドル',
    euro: 'ユーロ',
    pound: 'ポンド',
    yen: '円',
    franc: 'フラン',
    percent: 'パーセント/割',
    millimetre: 'ミリメートル/ミリ',
    centimetre: 'センチメートル/センチ',
    metre: 'メートル',
    kilometre: 'キロメートル/キロ',
    inch: 'インチ',
    foot: 'フィート',
    mile: 'マイル',
    milligram: 'ミリグラム/ミリ',
    gram: 'グラム',
    kilogram: 'キログラム/キロ',
    tonne: 'トン',
    millilitre: 'ミリリットル/ミリ',
    litre: 'リットル',
    degree: '度',
    second: '秒',
    minute: '分間',
    hour: '時間',
    day: '日間',
    week: '週間',
    month: 'か月/ヶ月/カ月/ヵ月',
    year: '年間',
  },
  negation: {
    sure: new RegExp(
      `(?<!${SET_PHRASES})(?:ない|なかった|ません)(?!(?:です|でしょう|の|ん)?(?:か(?!ら|った|も)|[?？])|(?:と|で)(?:い[けら]|だめ|ダメ|済)|うち|限り|わけに)`,
      'gu',
    ),
    possible: /な[いかくけきさ]|ませ[んぬ]|[ずぬ]|まい|なし|いいえ|るな|[くぐすつむう]な|ん[。よぞ]/gu,
    implied: /[無不非未否嫌難滅禁欠違悪]|だめ|ダメ|駄目|やめ|止め|いや|だけ|のみ|下手|苦手/gu,
  },
};
