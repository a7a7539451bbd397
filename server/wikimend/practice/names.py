"""Invented names that sound at home in their country. Any match with a real one is chance."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from wikimend.practice import vocabulary as real


@dataclass(frozen=True)
class Culture:
    """The lists are words separated by spaces. A surname or place name is a stem and an ending."""

    country: str
    adjective: str
    language_code: str
    centre: tuple[float, float]
    women: str
    men: str
    surname_stems: str
    surname_endings: str
    place_stems: str
    place_endings: str
    district_pattern: str


CULTURES = (
    Culture(
        real.UNITED_KINGDOM,
        "British",
        "en",
        (52.6, -1.6),
        women="Ada Beatrice Clara Dorothy Edith Florence Harriet Ivy Louisa Mabel Nora Winifred",
        men="Albert Cecil Edmund Frederick Gilbert Hugh Leonard Osbert Percy Rupert Thomas Walter",
        surname_stems="Ash Brack Cald Dun Fen Gar Hal Kest Lang Marl Pen Rad Sel Thorn Wex",
        surname_endings="combe croft ridge shaw stead thwaite wick worth",
        place_stems="Alder Bram Cress Elder Farn Hazel Kings Lark Mere Nether Oak Rush Stan Tarn Wither",
        place_endings="bourne bridge bury dale field ford holme mouth stoke ton",
        district_pattern="{} District",
    ),
    Culture(
        real.FRANCE,
        "French",
        "fr",
        (46.8, 2.4),
        women="Adèle Berthe Camille Céleste Éloïse Hélène Jeanne Léonie Mathilde Odile Solange Yvonne",
        men="Aristide Bastien Émile Étienne Gaston Honoré Lucien Marcel Octave Rémy Théodore Victor",
        surname_stems="Bell Chab Dorv Fauch Gaud Harv Joub Lav Marn Perr Quen Rouv Sauv Tess Vaud",
        surname_endings="andier ardon elin erot ignac illot onnet ureau",
        place_stems="Auber Beau Brié Chante Clair Fonte Haute Longe Mire Mont Pierre Roche Sauve Val Ver",
        place_endings="bourg champ court fleur lieu mont rive sac val ville",
        district_pattern="canton of {}",
    ),
    Culture(
        real.GERMANY,
        "German",
        "de",
        (50.9, 10.2),
        women="Adelheid Berta Elfriede Frieda Gertrud Hedwig Ilse Käthe Luise Minna Ottilie Thekla",
        men="Alois Bruno Eberhard Emil Gottfried Hartmut Jürgen Konrad Ludwig Otto Reinhold Wendelin",
        surname_stems="Alten Birken Dorn Eschen Falken Grün Hagen Kessel Linden Mühl Rein Stein Tann Weiden",
        surname_endings="auer brink felder hofer kamp meier reuter wirth",
        place_stems="Adels Buchen Drossel Erlen Finken Hirsch Kranich Lerchen Moos Ober Raben Schön Ulmen",
        place_endings="bach brück dorf furt hain hausen heim rode stedt tal walde",
        district_pattern="Landkreis {}",
    ),
    Culture(
        real.ITALY,
        "Italian",
        "it",
        (43.9, 11.4),
        women="Adelina Bianca Carlotta Elvira Fiorella Giulia Ilaria Lucia Marcella Ornella Rosalba Teresa",
        men="Amedeo Cesare Dario Ettore Fausto Giacomo Italo Lorenzo Niccolò Ottavio Silvio Tullio",
        surname_stems="Bald Bert Cald Dond Ferr Gand Lomb Malv Nard Orl Pasc Ross Sald Tond Vald",
        surname_endings="accini aretti asso elloni erini iglia olesi uzzi",
        place_stems="Acqua Borgo Campo Casal Castel Colle Fonte Monte Pietra Poggio Ponte Rocca Serra Torre",
        place_endings="bruno chiaro dorato fiorito lungo nuovo ombroso rotondo sereno verde",
        district_pattern="Province of {}",
    ),
    Culture(
        real.SWEDEN,
        "Swedish",
        "sv",
        (59.3, 14.9),
        women="Agnes Astrid Dagny Ebba Elsa Gunhild Hedda Ingeborg Karin Märta Signe Tyra",
        men="Arvid Birger Einar Folke Gösta Hjalmar Ivar Knut Nils Ragnar Sixten Torsten",
        surname_stems="Alm Björk Ceder Ek Fager Gran Hägg Kvarn Lönn Malm Nord Rönn Sjö Tall Åker",
        surname_endings="crantz felt hammar hed lind löf stedt vall",
        place_stems="Asp Björn Eke Furu Hassel Kungs Lill Mörk Norr Räv Silver Tran Ulv Väster Älg",
        place_endings="berga boda fors hamra holm hult näs sund torp vik",
        district_pattern="{} Municipality",
    ),
)

_QUALITIES = (
    "Silent Last Crooked Distant Winter Borrowed Salt Hollow Amber Unquiet Second Narrow Patient Lost"
)
_THINGS = (
    "Orchard Ferry Lantern Harbour Letter Garden Bridge Inheritance Season Witness Meadow Clockmaker "
    "Staircase Tide Almanac Lodger Crossing Promise"
)
_GENUS_STEMS = "Acantho Brachy Calli Dendro Erythro Glypto Helio Lepto Micro Nano Platy Rhodo Steno Xantho"
_EPITHETS = (
    "alpina borealis brevipes elegans fallax gracilis hirsuta insularis lucida maculata minuta montana "
    "nitida obscura pallida palustris robusta rufescens sylvatica tenuis varia velutina"
)
# The endings of genus names, by the kind of living thing.
GENUS_ENDINGS = {
    "beetle": "carabia dromia notha tarsia",
    "moth": "grapta plusia ptila stigma",
    "plant": "anthera calyxa phylla sperma",
    "spider": "lycosa nephila pisaura theridia",
}


class Names:
    """Never gives the same name twice."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._taken: set[str] = set()

    def surname(self, culture: Culture) -> str:
        return self._pick(culture.surname_stems) + self._pick(culture.surname_endings)

    def person(self, culture: Culture, sex: str, surname: str) -> str:
        given = culture.women if sex == real.FEMALE else culture.men
        return self._unused(
            lambda: f"{self._pick(given)} {surname}",
            lambda: f"{self._pick(given, 2)} {surname}",
        )

    def place(self, culture: Culture) -> str:
        return self._unused(lambda: self._pick(culture.place_stems) + self._pick(culture.place_endings))

    def river(self, culture: Culture) -> str:
        return self._unused(lambda: self._pick(culture.surname_stems) + self._pick("a el en ia on"))

    def title(self, place: str) -> str:
        return self._unused(
            lambda: f"The {self._pick(_QUALITIES)} {self._pick(_THINGS)}",
            lambda: f"The {self._pick(_THINGS)} of {place}",
        )

    def genus(self, kind: str) -> str:
        return self._unused(lambda: self._pick(_GENUS_STEMS) + self._pick(GENUS_ENDINGS[kind]))

    def species(self, genus: str) -> str:
        return self._unused(lambda: f"{genus} {self._pick(_EPITHETS)}")

    def _pick(self, words: str, count: int = 1) -> str:
        return " ".join(self._random.sample(words.split(), count))

    def _unused(self, usual: Callable[[], str], rarer: Callable[[], str] | None = None) -> str:
        name = usual()
        while name in self._taken:
            name = (rarer or usual)()
        self._taken.add(name)
        return name
