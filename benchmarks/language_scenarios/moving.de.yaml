# Model-written, and the same turn for turn in each language.
title: Der Umzug
sessions:
  - date: 2026-03-02
    turns:
      - {user: "Wir ziehen am 14. Mai nach Leipzig, und ich brauche Hilfe, um den Überblick zu behalten.", assistant: "Gern. Sag mir einfach alles, was ansteht."}
      - {user: "Die neue Wohnung liegt im vierten Stock, und es gibt keinen Aufzug.", assistant: "Dann dauern die schweren Sachen länger. Plane das ein."}
      - {user: "Wie früh sollte ich mit dem Packen anfangen?", assistant: "Etwa vier Wochen vorher, und zuerst das, was du selten brauchst."}
      - {user: "Die Miete beträgt 940 Euro im Monat, Heizung inklusive.", assistant: "Das ist ein fairer Preis für die Gegend."}
      - {user: "Unser Kater Fridolin übergibt sich bei jeder Autofahrt.", assistant: "Füttere ihn sechs Stunden vor der Abfahrt nicht."}
      - {user: "Ist Luftpolsterfolie für Teller besser als Zeitung?", assistant: "Sie schützt besser und färbt nicht ab, kostet aber mehr."}
      - {user: "Ich arbeite nachts als Hebamme, also plane bitte nichts vor zwölf Uhr.", assistant: "Verstanden, nur nachmittags."}
      - {user: "Hier regnet es schon die ganze Woche.", assistant: "Hoffen wir auf einen trockenen Tag, wenn es darauf ankommt."}
      - {user: "Die Vermieterin heißt Frau Okonkwo und antwortet nur auf Briefe.", assistant: "Dann teile ihr alles schriftlich mit."}
      - {user: "Danke, das reicht für heute.", assistant: "Gern geschehen. Bis zum nächsten Mal."}
  - date: 2026-03-16
    turns:
      - {user: "Ich habe für den Umzug Brandt und Söhne gebucht; sie verlangen 1350 Euro.", assistant: "Frag nach, ob die Versicherung enthalten ist."}
      - {user: "Mein Sohn Emil ist allergisch gegen Haselnüsse, denk bei den Snacks daran.", assistant: "Ich lasse sie auf jeder Liste weg."}
      - {user: "Wie viele Kartons braucht eine dreiköpfige Familie?", assistant: "Meist zwischen fünfzig und siebzig."}
      - {user: "Das Klavier bleibt hier; ich schenke es meiner Nachbarin Ruth.", assistant: "Das spart dir einen Spezialtransport."}
      - {user: "Ich habe die Reisepässe in den blauen Koffer gelegt, damit sie nicht verloren gehen.", assistant: "Gut. Nimm ihn im eigenen Auto mit."}
      - {user: "Wie bekomme ich alte Aufkleber vom Fenster?", assistant: "Mit dem Föhn erwärmen und dann mit Öl abwischen."}
      - {user: "Der Techniker kommt am 19. Mai, um das Internet anzuschließen.", assistant: "Du bist also fünf Tage offline."}
      - {user: "Das Schlafzimmer streichen wir salbeigrün.", assistant: "Eine ruhige Wahl. Macht das, bevor die Möbel kommen."}
      - {user: "Soll ich den Gefrierschrank vorher abtauen?", assistant: "Ja, zwei Tage vorher, und lass die Tür offen."}
      - {user: "Mein Mann hatte letztes Jahr einen Bandscheibenvorfall und darf nichts heben.", assistant: "Er kann die Kartons beschriften und die Helfer einweisen."}
  - date: 2026-04-06
    turns:
      - {user: "Emil hat einen Platz an der Humboldt-Schule bekommen.", assistant: "Glückwunsch, das ist eine Sorge weniger."}
      - {user: "Das Schloss am Keller öffnet sich mit 7305.", assistant: "Notiert."}
      - {user: "Was mache ich mit Farbresten?", assistant: "Bring sie zum Wertstoffhof, nie in den Abfluss."}
      - {user: "Das alte Sofa habe ich für 120 Euro verkauft.", assistant: "Sehr gut. Ein sperriges Stück weniger."}
      - {user: "Meine Schwester Nadja passt auf den Jungen auf, während wir den Wagen beladen.", assistant: "Das macht den Tag viel ruhiger."}
      - {user: "Ich habe das ganze Aussortieren satt.", assistant: "Das ist normal. Nimm dir eine Schublade pro Tag vor."}
      - {user: "Die Küche ist nur 260 Zentimeter breit, unsere Schränke passen also nicht alle hinein.", assistant: "Miss jeden aus, bevor du ihn mitnimmst."}
      - {user: "Muss ich den Möbelpackern Trinkgeld geben?", assistant: "Pflicht ist es nicht, aber zehn Euro pro Person sind üblich."}
      - {user: "Können Zimmerpflanzen im Lastwagen mitfahren?", assistant: "Für ein paar Stunden ja, wenn es nicht friert."}
      - {user: "Gut, ich glaube, wir sind fast so weit.", assistant: "Das seid ihr. Viel Glück bei allem."}
probes:
  - {question: "In welcher Stadt werden wir künftig wohnen?", answers: ["Leipzig"], evidence: [t1.user]}
  - {question: "Wie weit oben ist das Apartment?", answers: ["vierten Stock"], evidence: [t2.user]}
  - {question: "Was zahlen wir monatlich für die Wohnung?", answers: ["940"], evidence: [t4.user]}
  - {question: "Wie heißt unser Haustier?", answers: ["Fridolin"], evidence: [t5.user]}
  - {question: "Was bin ich von Beruf?", answers: ["Hebamme"], evidence: [t7.user]}
  - {question: "Wem gehört die Wohnung, die wir mieten?", answers: ["Okonkwo"], evidence: [t9.user]}
  - {question: "Welche Firma transportiert unsere Sachen?", answers: ["Brandt"], evidence: [t11.user]}
  - {question: "Was darf mein Kind nicht essen?", answers: ["Haselnüsse"], evidence: [t12.user]}
  - {question: "Wer bekommt das Musikinstrument?", answers: ["Ruth"], evidence: [t14.user]}
  - {question: "Wo sind unsere Ausweispapiere?", answers: ["blauen Koffer"], evidence: [t15.user]}
  - {question: "Wann sind wir wieder online?", answers: ["19. Mai"], evidence: [t17.user]}
  - {question: "Welche Farbe haben wir für die Wände gewählt?", answers: ["salbeigrün"], evidence: [t18.user]}
  - {question: "Warum kann mein Ehepartner keine Möbel tragen?", answers: ["Bandscheibenvorfall"], evidence: [t20.user]}
  - {question: "Wie lautet der Code für das Untergeschoss?", answers: ["7305"], evidence: [t22.user]}
  - {question: "Wie viel hat die Couch eingebracht?", answers: ["120"], evidence: [t24.user]}
  - {question: "Wer übernimmt an dem Tag die Kinderbetreuung?", answers: ["Nadja"], evidence: [t25.user]}
