// German verbs whose forms no rule gives.

/** Auxiliaries, modals and lassen: infinitive first. They follow the content verb in a final cluster. */
export const AUXILIARIES = `
sein bin bist ist sind seid war warst waren wart gewesen sei seien wäre wärst wären
haben habe hab hast hat habt hatte hattest hatten hattet gehabt hätte hättest hätten
werden werde wirst wird werdet wurde wurdest wurden geworden worden würde würdest würden würdet
können kann kannst könnt könne konnte konntest konnten gekonnt könnte könntest könnten
müssen muss muß musst müsst müsse musste musstest mussten gemusst müsste müssten
dürfen darf darfst dürft dürfe durfte durften gedurft dürfte dürften
sollen soll sollst sollt solle sollte solltest sollten solltet gesollt
wollen will willst wollt wolle wollte wolltest wollten gewollt
mögen mag magst mögt möge mochte mochten gemocht möchte möchtest möchten möchtet
lassen lasse lässt läßt lasst ließ ließen ließe gelassen`;

/** Infinitive, preterite, participle without ge-, then any other forms. Prefixed verbs follow their base. */
export const STRONG_VERBS = `
backen buk backen bäckt, befehlen befahl befohlen befiehlt, beginnen begann begonnen, beißen biss bissen,
bergen barg borgen birgt, biegen bog bogen, bieten bot boten, binden band bunden, bitten bat beten,
blasen blies blasen bläst, bleiben blieb blieben bliebe, braten briet braten brät, brechen brach brochen bricht,
brennen brannte brannt, bringen brachte bracht brächte, denken dachte dacht, dringen drang drungen,
empfehlen empfahl empfohlen empfiehlt, empfangen empfing empfangen empfängt, empfinden empfand empfunden,
essen aß gessen isst, fahren fuhr fahren fährt, fallen fiel fallen fällt, fangen fing fangen fängt,
fechten focht fochten ficht, finden fand funden fände, fliegen flog flogen, fliehen floh flohen,
fließen floss flossen, fressen fraß fressen frisst, frieren fror froren, geben gab geben gibt gäbe,
gebären gebar geboren, gehen ging gangen ginge, gelingen gelang gelungen, gelten galt golten gilt,
genießen genoss genossen, geschehen geschah geschehen geschieht, gewinnen gewann gewonnen, gießen goss gossen,
gleichen glich glichen, gleiten glitt glitten, graben grub graben gräbt, greifen griff griffen,
halten hielt halten hält, hängen hing hangen, heben hob hoben, heißen hieß heißen hieße, helfen half holfen hilft,
kennen kannte kannt, klingen klang klungen, kommen kam kommen käme kämen, kriechen kroch krochen,
laden lud laden lädt, lassen ließ lassen lässt, laufen lief laufen läuft, leiden litt litten, leihen lieh liehen,
lesen las lesen liest, liegen lag legen läge, lügen log logen, meiden mied mieden, messen maß messen misst,
misslingen misslang misslungen, nehmen nahm nommen nimmt, nennen nannte nannt, pfeifen pfiff pfiffen,
preisen pries priesen, raten riet raten rät, reiben rieb rieben, reißen riss rissen, reiten ritt ritten,
rennen rannte rannt, riechen roch rochen, ringen rang rungen, rufen rief rufen, schaffen schuf schaffen,
scheiden schied schieden, scheinen schien schienen, schieben schob schoben, schießen schoss schossen,
schlafen schlief schlafen schläft, schlagen schlug schlagen schlägt, schleichen schlich schlichen,
schließen schloss schlossen, schmeißen schmiss schmissen, schmelzen schmolz schmolzen schmilzt,
schneiden schnitt schnitten, schreiben schrieb schrieben, schreien schrie schrien, schreiten schritt schritten,
schweigen schwieg schwiegen, schwimmen schwamm schwommen, schwinden schwand schwunden, schwören schwor schworen,
sehen sah sehen sieht sähe, senden sandte sandt, singen sang sungen, sinken sank sunken, sitzen saß sessen,
sprechen sprach sprochen spricht, springen sprang sprungen, stechen stach stochen sticht, stehen stand standen stünde,
stehlen stahl stohlen stiehlt, steigen stieg stiegen, sterben starb storben stirbt, stoßen stieß stoßen stößt,
streichen strich strichen, streiten stritt stritten, tragen trug tragen trägt, treffen traf troffen trifft,
treiben trieb trieben, treten trat treten tritt, trinken trank trunken, trügen trog trogen, tun tat tan tut tue tust,
verderben verdarb verdorben verdirbt, vergessen vergaß vergessen vergisst, verlieren verlor verloren,
verzeihen verzieh verziehen, wachsen wuchs wachsen wächst, waschen wusch waschen wäscht, weichen wich wichen,
weisen wies wiesen, wenden wandte wandt, werben warb worben wirbt, werfen warf worfen wirft, wiegen wog wogen,
winden wand wunden, wissen wusste wusst weiß weißt wüsste, ziehen zog zogen, zwingen zwang zwungen,
bedürfen bedurfte bedurft bedarf, vermögen vermochte vermocht vermag`;
