// Sentences to try, by language. The unfinished ones stop just before their final verb.

export const UNFINISHED: Record<string, string[]> = {
  de: [
    'Wir haben heute im Ausschuss lange über diesen Antrag',
    'Die Regierung muss endlich mehr Geld zur Verfügung',
    'Wir werden diesem Gesetzentwurf deshalb heute nicht',
  ],
  ja: ['徳川家康は1603年に江戸に幕府を', 'この寺の本堂は国の重要文化財に', '彼は父の死後、若くして家督を'],
};

export const EXAMPLES: Record<string, string[]> = {
  ...UNFINISHED,
  en: ['The old train leaves the station at noon.', 'She has been reading my letters again.'],
  es: ['Mi hermana compró una casa blanca ayer.', 'La Comisión debe presentar una nueva propuesta.'],
  fr: ['Ma sœur a acheté une nouvelle voiture hier.', 'Je ne sais pas pourquoi le train est en retard.'],
  hi: ['मेरी बहन कल दिल्ली जाएगी।'],
};
