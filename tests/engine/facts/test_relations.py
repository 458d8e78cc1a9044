"""Every text here, and in traps.tsv, is invented."""

from pathlib import Path

import pytest

from engine.facts.claims import Claim
from engine.facts.relations import Relation, compare, relate
from engine.text.terms import terms

TRAPS = [line.split("\t") for line in Path(__file__).with_name("traps.tsv").read_text("utf-8").splitlines()[1:]]

DENIALS = """
The Varn dam has burst, residents say | Water board denies that the Varn dam has burst
Ilka Dorn to chair the Varn water board | Ilka Dorn will not chair the Varn water board
Ilka Dorn has resigned | Office of Ilka Dorn rebuts reports that she has resigned
The Varn dam has burst, residents say | The Varn dam hasn't burst, engineers say
Five dead after gas blast at Lome school | No one died in the Lome school blast, mayor says
Coach Ilka Dorn has quit | Rumours that Ilka Dorn has resigned are untrue, club says
Singer Ilka Dorn is dead | Ilka Dorn death hoax spreads online
Two bombs found at Varn station | Police: no bombs were found at Varn station
Le maire de Varn a démissionné | Le maire de Varn n'a pas démissionné, selon son cabinet
Deux morts dans l'incendie de Varn | Il n'y a aucun mort dans l'incendie de Varn, selon la préfecture
Die Brücke in Varn ist eingestürzt | Polizei: Die Brücke in Varn ist nicht eingestürzt
Flughafen Varn ist geschlossen | Sprecher dementiert, dass der Flughafen Varn geschlossen ist
El alcalde de Varn ha dimitido | El gobierno desmiente la dimisión del alcalde de Varn
A ponte de Varn desabou esta manhã | A ponte de Varn não desabou, diz a polícia
È crollato il ponte di Varn | La prefettura smentisce il crollo del ponte di Varn
De brug in Varn is ingestort | De brug in Varn is niet ingestort, zegt de politie
В Варне обрушился мост | Власти опровергли сообщения об обрушении моста в Варне
Мер Варна пішов у відставку | Речник спростував відставку мера Варна
"""
UPDATES = """
Evacuation order issued for Lome valley | Officials lift evacuation order for Lome valley
The Varn marathon will be held on Sunday | Varn marathon cancelled
Alerte au tsunami sur la côte de Varn | L'alerte au tsunami est levée sur la côte de Varn
Piloten streiken am Montag in Varn | Streik der Piloten in Varn abgesagt
Four killed as bus overturns near Lome | Lome bus death toll climbs to nine
Seven dead in Varn floods | Officials confirm eighth death in Varn floods
3,000 people evacuated from Lome as river rises | 10k people now evacuated from Lome
Magnitude 6.4 earthquake hits Varn | Varn quake downgraded to magnitude 6.0
40 flights delayed at Varn airport | 120 flights now delayed at Varn airport
Zwei Tote bei Brand in Varn | Zahl der Toten nach Brand in Varn steigt auf fünf
Due morti nel crollo di Varn | Crollo di Varn, le vittime salgono a 6
Incêndio em Varn deixa três mortos | Sobe para 8 o número de mortos no incêndio em Varn
Twee doden bij brand in Varn | Dodental na brand in Varn stijgt naar vijf
Séisme de magnitude 5,2 près de Varn | Le séisme près de Varn réévalué à une magnitude de 5,6
"""
REPEATS = """
Bank chief Ilka Dorn steps down | Ilka Dorn quits as bank chief
Blaze destroys 2,500 homes in Varn | Varn fire destroys 2500 homes
Lome port handled two million crates | Lome port handled 2m crates
Nine killed in Varn explosion | 9 dead in Varn blast
Club denies that Ilka Dorn has resigned | Ilka Dorn has not resigned, club says
Sept morts dans un incendie à Varn | Incendie à Varn : 7 personnes tuées
Ministerin Dorn tritt zurück | Ministerin Dorn ist zurückgetreten
Doce muertos en un sismo en Varn | Terremoto en Varn: 12 fallecidos
При взрыве в Варне погибли пять человек | В Варне при взрыве погибли 5 человек
"""
NEWS = """
The Varn dam has burst | Minister denies that the Varn dam was badly built
The Varn dam has burst | Photo of the burst Varn dam is fake
The Varn dam has burst | The Varn dam did not burst because of rain, engineers say
The Varn dam has burst | The Lome dam has not burst, engineers say
The Varn dam has burst | Police cannot confirm that the Varn dam has burst
Coach Ilka Dorn has resigned | Club does not deny that Ilka Dorn has resigned
Nine killed in Varn bus crash | The driver was not killed in the Varn bus crash, police say
Gunman holds hostages in Varn cafe | No hostages were injured in the Varn cafe, police say
Nine killed in Varn bus crash | Three of the dead in the Varn bus crash were children
Nine killed in Varn bus crash | Two teachers killed in Varn bus crash
Three buses burn at the Varn depot overnight | Varn council says that the depot will get two managers, not three
Nine killed in Varn bus crash | Four killed in Varn factory fire
Nine killed in Varn bus crash | In 2011 a Varn bus crash killed 20
London floods kill 4 | Paris floods kill 9
Magnitude 6.4 quake hits Varn | Magnitude 4.1 aftershock hits Varn
Storm warning issued for the Varn coast | Ferries cancelled after storm warning for the Varn coast
Flight 212 diverted to Varn | Flight 370 diverted to Varn
Five hostages escape from Varn cafe | 13 hostages held in Varn cafe
Varn beats Lome in the final | Lome beats Varn in the final
Trois morts dans un incendie à Varn | Le gérant dément toute négligence dans l'incendie de Varn
Trois morts dans un incendie à Varn | Deux pompiers parmi les morts de l'incendie de Varn
Vier Tote bei Hochwasser in Varn | Neun Tote bei Hochwasser in Lome
Cuatro muertos por las inundaciones en Varn | Nueve muertos por las inundaciones en Lome
Tre morti in un incendio a Varn | Venti feriti in un incendio a Varn
При пожаре в Варне погибли три человека | Владелец отрицает поджог при пожаре в Варне
"""
UNCORRECTED = """
The Varn dam has burst | Has the Varn dam really not burst?
Nine killed in Varn bus crash | Are 20 dead in the Varn bus crash?
The Varn dam has burst | I can't believe the Varn dam has burst
Le pont de Varn s'est effondré | Je ne peux pas croire que le pont de Varn s'est effondré
Search for the Varn trawler enters third day | Search for the Varn trawler enters fifth day
Blast at Varn mill, no word on injuries | No one was hurt in the Varn mill blast, police say
Varn town centre closed after gas leak | The Varn ring road is not closed, police say
Hostages run out of the Varn bank | The police didn't run to the hostages at the Varn bank
Gunman terrorises Varn city centre | Varn will not be terrorised, mayor says
Ferry crash at Varn injures nine | Our report of three dead in the Varn ferry crash was false #VarnFerry
Le conseil de Varn va voter le budget | Il serait absurde pour le conseil de Varn de ne pas voter le budget
Troops rescue miners in Varn | This was not a rescue in Varn. This was a raid
Varn school is in lockdown | Varn school is no longer safe, parents say
Storm warning issued for the Varn coast | Storm warning for the Varn coast has not been lifted
"""


def cases(accepted: str, pairs: str) -> list[list[str]]:
    return [[accepted, *line.split(" | ")] for line in pairs.strip().splitlines()]


@pytest.mark.parametrize(
    ("accepted", "earlier", "later"),
    [
        *TRAPS,
        *cases("denies", DENIALS),
        *cases("updates", UPDATES),
        *cases("repeat", REPEATS),
        *cases("new", NEWS),
        *cases("new,repeat", UNCORRECTED),
    ],
)
def test_a_pair_is_judged_by_what_it_says(accepted: str, earlier: str, later: str) -> None:
    assert compare(earlier, later) in accepted.split(",")


def test_the_name_of_a_beat_makes_no_two_posts_alike() -> None:
    town = {term.key for term in terms("Upper Varn Harbour", "en")}
    earlier, later = Claim("Upper Varn Harbour library floods", "en"), Claim("Upper Varn Harbour school floods", "en")
    assert (relate(earlier, later), relate(earlier, later, town)) == (Relation.REPEAT, Relation.NEW)


def test_a_bare_toll_belongs_to_the_event_of_its_tag() -> None:
    earlier, later = Claim("Gunman kills 3 at a market #Varn", "en"), Claim("Death toll rises to 5 #Varn", "en")
    assert relate(earlier, later, {"varn"}) is Relation.UPDATES


@pytest.mark.parametrize("text", ["", "?", "not", "No,", "hoax", "12", "cancelled", "https://example.org", "9" * 500])
def test_a_text_that_says_nothing_is_new(text: str) -> None:
    assert compare("The Varn dam has burst", text) is compare(text, "The Varn dam has burst") is Relation.NEW
