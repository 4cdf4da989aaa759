# Model-written, and the same turn for turn in each language.
title: Eine kleine Bäckerei
sessions:
  - date: 2026-06-01
    turns:
      - {user: "Ich eröffne eine Bäckerei namens Morgenkrume und könnte einen zweiten Kopf gebrauchen.", assistant: "Sehr gern. Womit fangen wir an?"}
      - {user: "Die Bank hat mir 38000 Euro auf sieben Jahre geliehen.", assistant: "Nimm die Raten als Erstes in deinen Monatsplan auf."}
      - {user: "Was ist der Unterschied zwischen Marge und Aufschlag?", assistant: "Die Marge bezieht sich auf den Preis, der Aufschlag auf die Kosten."}
      - {user: "Unser Mehl kommt jeden Dienstag von der Mühle Lindner.", assistant: "Halte eine Wochenreserve, falls sie sich verspäten."}
      - {user: "Montags bleibt der Laden zu, weil ich einen Tag zum Schlafen brauche.", assistant: "Vernünftig. Schreib es an die Tür."}
      - {user: "Warum fällt mein Teig manchmal zusammen?", assistant: "Er ist wahrscheinlich zu lange gegangen."}
      - {user: "Davor habe ich zwölf Jahre lang Straßenbahn gefahren.", assistant: "Dann ist frühes Aufstehen nichts Neues für dich."}
      - {user: "Ich habe Yusuf als Lehrling eingestellt; er fängt im August an.", assistant: "Schreib auf, was er im ersten Monat lernen soll."}
      - {user: "Brauche ich von Anfang an eine Webseite?", assistant: "Ein Karteneintrag mit den Öffnungszeiten reicht zunächst."}
      - {user: "So, ich muss wieder an die Arbeit.", assistant: "Bis bald."}
  - date: 2026-07-13
    turns:
      - {user: "Die Kardamomschnecken gehen schneller weg als alles andere.", assistant: "Dann back um zehn eine zweite Ladung."}
      - {user: "Am Freitag ist der Ofen ausgefallen; es lag am Thermostat.", assistant: "Frag, ob die Garantie das abdeckt."}
      - {user: "Wie lange hält sich Butter im Gefrierfach?", assistant: "Gut verpackt etwa sechs Monate."}
      - {user: "Was abends übrig bleibt, geht an die Notunterkunft.", assistant: "Das ist nett und vielleicht steuerlich absetzbar."}
      - {user: "Das Hotel Seeblick nimmt uns jeden Morgen 200 Brötchen ab.", assistant: "So ein fester Auftrag deckt viele Fixkosten."}
      - {user: "Eine Kundin hat sich beschwert, die Kruste sei zu dunkel.", assistant: "Eine Meinung ist noch kein Trend. Warte ab."}
      - {user: "Frau Petrova macht meine Buchhaltung und will die Belege bis zum Fünften.", assistant: "Dann scanne sie jede Woche ein."}
      - {user: "Lohnt es sich, auch Kaffee zu verkaufen?", assistant: "Meistens ja, die Marge ist hoch."}
      - {user: "Die Ärztin sagt, mein Husten sei Asthma vom Staub.", assistant: "Bitte trag beim Sieben eine Maske."}
      - {user: "Heute war es furchtbar heiß im Laden.", assistant: "Trink genug und halte die Sahnetorten kalt."}
  - date: 2026-09-07
    turns:
      - {user: "Die Lebensmittelkontrolle kommt am 22. Oktober.", assistant: "Halte die Temperaturprotokolle bereit."}
      - {user: "Ich liefere jetzt mit dem Lastenrad aus, das spart Benzin.", assistant: "Und nebenbei wirbt es für den Laden."}
      - {user: "Wie antworte ich auf eine schlechte Bewertung?", assistant: "Kurz und höflich, mit einem Angebot zur Wiedergutmachung."}
      - {user: "Der Ersatzschlüssel liegt beim Blumenhändler nebenan.", assistant: "Gut zu wissen für den Notfall."}
      - {user: "Das Roggenrezept stammt von meiner Großmutter Alma, aus dem Jahr 1952.", assistant: "Kunden lieben solche Geschichten. Druck sie auf die Tüte."}
      - {user: "Soll ich bei kleinen Beträgen Karten annehmen?", assistant: "Ja. Kaum jemand hat noch Münzen dabei."}
      - {user: "Im Januar schließe ich zwei Wochen und fliege nach Madeira.", assistant: "Sag den Stammkunden rechtzeitig Bescheid."}
      - {user: "Irgendwann hätte ich gern einen zweiten Laden am Bahnhof.", assistant: "Warte, bis dieser ein Jahr lang Gewinn gemacht hat."}
      - {user: "Welche Papiertüten sind am billigsten?", assistant: "Schlichte braune, im Tausenderpack."}
      - {user: "Danke, du hast mir sehr geholfen.", assistant: "Es war mir ein Vergnügen."}
probes:
  - {question: "Wie heißt mein Geschäft?", answers: ["Morgenkrume"], evidence: [t1.user]}
  - {question: "Wie hoch ist mein Kredit?", answers: ["38000"], evidence: [t2.user]}
  - {question: "Wer liefert das Mehl?", answers: ["Lindner"], evidence: [t4.user]}
  - {question: "An welchem Wochentag haben wir geschlossen?", answers: ["Montags"], evidence: [t5.user]}
  - {question: "Was war mein früherer Beruf?", answers: ["Straßenbahn"], evidence: [t7.user]}
  - {question: "Wer ist mein Azubi?", answers: ["Yusuf"], evidence: [t8.user]}
  - {question: "Was verkauft sich bei uns am besten?", answers: ["Kardamomschnecken"], evidence: [t11.user]}
  - {question: "Welches Teil hat den Gerätedefekt verursacht?", answers: ["Thermostat"], evidence: [t12.user]}
  - {question: "Wohin spenden wir unverkauftes Brot?", answers: ["Notunterkunft"], evidence: [t14.user]}
  - {question: "Welcher Betrieb bestellt täglich bei uns?", answers: ["Seeblick"], evidence: [t15.user]}
  - {question: "Wer ist meine Buchhalterin?", answers: ["Petrova"], evidence: [t17.user]}
  - {question: "Welche Krankheit habe ich?", answers: ["Asthma"], evidence: [t19.user]}
  - {question: "Wann ist die Hygieneprüfung?", answers: ["22. Oktober"], evidence: [t21.user]}
  - {question: "Wer kann mir aufschließen, wenn ich mich ausgesperrt habe?", answers: ["Blumenhändler"], evidence: [t24.user]}
  - {question: "Von welcher Verwandten habe ich das dunkle Brot?", answers: ["Alma"], evidence: [t25.user]}
  - {question: "Wohin fahre ich in den Urlaub?", answers: ["Madeira"], evidence: [t27.user]}
