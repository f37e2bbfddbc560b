"""Countries, the adjectives for their people, and the regions that texts name in their place."""

from collections.abc import Sequence

from extractors.base.terms import fold

# A country's usual name, its other names after "=", and its adjectives after ":".
_COUNTRIES = """
Afghanistan: Afghan; Albania: Albanian; Algeria: Algerian; Andorra: Andorran; Angola: Angolan;
Antigua and Barbuda = Antigua: Antiguan; Argentina: Argentine, Argentinian, Argentinean;
Armenia: Armenian; Australia: Australian; Austria: Austrian; Azerbaijan: Azerbaijani, Azeri;
Bahamas: Bahamian; Bahrain: Bahraini; Bangladesh: Bangladeshi; Barbados: Barbadian;
Belarus: Belarusian; Belgium: Belgian, Flemish; Belize: Belizean; Benin: Beninese;
Bhutan: Bhutanese; Bolivia: Bolivian; Bosnia and Herzegovina = Bosnia: Bosnian;
Botswana: Botswanan; Brazil: Brazilian; Brunei: Bruneian; Bulgaria: Bulgarian;
Burkina Faso: Burkinabé, Burkinabe; Burundi: Burundian; Cambodia: Cambodian;
Cameroon: Cameroonian; Canada: Canadian; Cape Verde: Cape Verdean; Central African Republic:;
Chad: Chadian; Chile: Chilean; China = People's Republic of China, PRC: Chinese;
Colombia: Colombian; Comoros: Comorian;
Congo = Democratic Republic of the Congo, Republic of the Congo, Zaire: Congolese;
Costa Rica: Costa Rican; Croatia: Croatian; Cuba: Cuban; Cyprus: Cypriot;
Czech Republic = Czechia: Czech; Czechoslovakia: Czechoslovak;
Denmark = Kingdom of Denmark: Danish; Djibouti: Djiboutian; Dominica:;
Dominican Republic: Dominican; East Timor = Timor-Leste: Timorese; Ecuador: Ecuadorian;
Egypt: Egyptian; El Salvador: Salvadoran; England: English;
Equatorial Guinea: Equatoguinean; Eritrea: Eritrean; Estonia: Estonian;
Eswatini = Swaziland: Swazi; Ethiopia: Ethiopian; Fiji: Fijian; Finland: Finnish; France: French;
Gabon: Gabonese; Gambia: Gambian; Georgia: Georgian;
Germany = West Germany, East Germany, Prussia: German, Prussian; Ghana: Ghanaian; Greece: Greek;
Grenada: Grenadian; Guatemala: Guatemalan; Guinea: Guinean; Guinea-Bissau:; Guyana: Guyanese;
Haiti: Haitian; Honduras: Honduran; Hong Kong:; Hungary: Hungarian; Iceland: Icelandic;
India: Indian; Indonesia: Indonesian; Iran = Persia: Iranian, Persian; Iraq: Iraqi;
Ireland = Republic of Ireland: Irish; Israel: Israeli; Italy: Italian;
Ivory Coast = Côte d'Ivoire: Ivorian; Jamaica: Jamaican; Japan: Japanese; Jordan: Jordanian;
Kazakhstan: Kazakh, Kazakhstani; Kenya: Kenyan; Kiribati:; Korea: Korean; Kosovo: Kosovar;
Kuwait: Kuwaiti; Kyrgyzstan: Kyrgyz; Laos: Laotian; Latvia: Latvian; Lebanon: Lebanese; Lesotho:;
Liberia: Liberian; Libya: Libyan; Liechtenstein:; Lithuania: Lithuanian;
Luxembourg: Luxembourgish, Luxembourgian; Madagascar: Malagasy; Malawi: Malawian;
Malaysia: Malaysian; Maldives: Maldivian; Mali: Malian; Malta: Maltese;
Marshall Islands: Marshallese; Mauritania: Mauritanian; Mauritius: Mauritian; Mexico: Mexican;
Micronesia: Micronesian; Moldova: Moldovan; Monaco: Monégasque, Monegasque; Mongolia: Mongolian;
Montenegro: Montenegrin; Morocco: Moroccan; Mozambique: Mozambican; Myanmar = Burma: Burmese;
Namibia: Namibian; Nauru: Nauruan; Nepal: Nepalese, Nepali;
Netherlands = Holland, Kingdom of the Netherlands: Dutch; New Zealand:; Nicaragua: Nicaraguan;
Niger: Nigerien; Nigeria: Nigerian; North Korea: North Korean;
North Macedonia = Macedonia, Republic of Macedonia: Macedonian; Northern Ireland: Northern Irish;
Norway: Norwegian; Oman: Omani; Pakistan: Pakistani; Palau: Palauan;
Palestine = State of Palestine: Palestinian; Panama: Panamanian;
Papua New Guinea: Papua New Guinean; Paraguay: Paraguayan; Peru: Peruvian;
Philippines: Filipino, Philippine; Poland: Polish; Portugal: Portuguese;
Puerto Rico: Puerto Rican; Qatar: Qatari; Romania: Romanian;
Russia = Russian Federation, Russian Empire: Russian; Rwanda: Rwandan;
Saint Kitts and Nevis:; Saint Lucia: Saint Lucian; Saint Vincent and the Grenadines: Vincentian;
Samoa: Samoan; San Marino: Sammarinese; São Tomé and Príncipe:;
Saudi Arabia: Saudi, Saudi Arabian; Scotland: Scottish; Senegal: Senegalese; Serbia: Serbian;
Seychelles: Seychellois; Sierra Leone: Sierra Leonean; Singapore: Singaporean;
Slovakia: Slovak, Slovakian; Slovenia: Slovenian, Slovene; Solomon Islands:; Somalia: Somali;
South Africa: South African; South Korea = Republic of Korea: South Korean;
South Sudan: South Sudanese; Soviet Union = USSR: Soviet; Spain: Spanish; Sri Lanka: Sri Lankan;
Sudan: Sudanese; Suriname: Surinamese; Sweden: Swedish; Switzerland: Swiss; Syria: Syrian;
Taiwan = Republic of China: Taiwanese; Tajikistan: Tajik; Tanzania: Tanzanian; Thailand: Thai;
Togo: Togolese; Tonga: Tongan; Trinidad and Tobago = Trinidad: Trinidadian; Tunisia: Tunisian;
Turkey: Turkish; Turkmenistan: Turkmen; Tuvalu: Tuvaluan; Uganda: Ugandan; Ukraine: Ukrainian;
United Arab Emirates = UAE: Emirati;
United Kingdom = UK, U.K., Britain, Great Britain, United Kingdom of Great Britain and Ireland:
British; United States = US, U.S., USA, U.S.A., America, United States of America: American;
Uruguay: Uruguayan; Uzbekistan: Uzbek; Vanuatu:; Vatican City = Vatican:; Venezuela: Venezuelan;
Vietnam: Vietnamese; Wales: Welsh; Yemen: Yemeni; Yugoslavia: Yugoslav, Yugoslavian;
Zambia: Zambian; Zimbabwe: Zimbabwean
"""
# "Dayton, Ohio" seldom goes on to name the country.
_REGIONS = {
    "United States": """Alabama, Alaska, Arizona, Arkansas, California, Colorado, Connecticut,
        Delaware, Florida, Hawaii, Idaho, Illinois, Indiana, Iowa, Kansas, Kentucky, Louisiana,
        Maine, Maryland, Massachusetts, Michigan, Minnesota, Mississippi, Missouri, Montana,
        Nebraska, Nevada, New Hampshire, New Jersey, New Mexico, New York, New York City,
        North Carolina, North Dakota, Ohio, Oklahoma, Oregon, Pennsylvania, Rhode Island,
        South Carolina, South Dakota, Tennessee, Texas, Utah, Vermont, Virginia, Washington,
        West Virginia, Wisconsin, Wyoming""",
    "Canada": """Alberta, British Columbia, Manitoba, New Brunswick, Newfoundland, Nova Scotia,
        Nunavut, Ontario, Prince Edward Island, Quebec, Saskatchewan, Yukon""",
    "Australia": "New South Wales, Queensland, South Australia, Tasmania, Western Australia",
}
# Whatever is of the first is of the second too.
WITHIN = {
    **dict.fromkeys(("England", "Scotland", "Wales", "Northern Ireland"), "United Kingdom"),
    **dict.fromkeys(("North Korea", "South Korea"), "Korea"),
    "Hong Kong": "China",
    "Puerto Rico": "United States",
}
# Nothing of one of these is the less likely to be called after the other.
OVERLAPPING = [
    {"Soviet Union", "Russia"},
    {"Soviet Union", "Ukraine"},
    {"Czechoslovakia", "Czech Republic"},
    {"Czechoslovakia", "Slovakia"},
    {"Yugoslavia", "Serbia"},
    {"Yugoslavia", "Croatia"},
    {"Ireland", "Northern Ireland"},
]
# These also name a state of another country.
AMBIGUOUS_COUNTRIES = frozenset({"Georgia"})
# Before these, "American" and "Indian" are of no one country.
WIDER_THAN_A_COUNTRY = frozenset({"latin", "south", "north", "central", "native", "west", "pan"})
# Nor does "American football" or "French horn" say where anything is from.
NAMED_AFTER_COUNTRIES = frozenset({"language", "speaking", "style", "rules", "horn", "ocean"})
SPORTS_NAMED_AFTER_COUNTRIES = frozenset({"american football", "canadian football"})


def _split(listed: str) -> list[str]:
    return [" ".join(each.split()) for each in listed.split(",") if each.strip()]


def _index() -> tuple[dict[str, str], dict[str, str]]:
    names: dict[str, str] = {}
    adjectives: dict[str, str] = {}
    for entry in _COUNTRIES.split(";"):
        called, _, described = entry.partition(":")
        spellings = _split(called.replace("=", ","))
        names |= dict.fromkeys(map(fold, spellings), spellings[0])
        adjectives |= dict.fromkeys(map(fold, _split(described)), spellings[0])
    return names, adjectives


# By folded spelling.
COUNTRY_OF_NAME, COUNTRY_OF_ADJECTIVE = _index()
COUNTRY_OF_REGION = {
    fold(region): country for country, regions in _REGIONS.items() for region in _split(regions)
}


def nationalities(words: Sequence[str]) -> list[str]:
    """The countries that the words of a noun phrase name: Japanese, South Korean, U.S."""
    lower, found, at = [*map(str.lower, words), ""], [], 0
    while at < len(words):
        for size in (3, 2, 1):
            key = " ".join(lower[at : at + size])
            country = COUNTRY_OF_ADJECTIVE.get(key) or COUNTRY_OF_NAME.get(key)
            if country and at + size <= len(words) and words[at][0].isupper():
                following = lower[at + size]
                is_misleading = following in NAMED_AFTER_COUNTRIES
                is_misleading |= f"{key} {following}" in SPORTS_NAMED_AFTER_COUNTRIES
                is_misleading |= key == "american" and lower[at - 1] in WIDER_THAN_A_COUNTRY
                is_misleading |= lower[at - 1] == "new"  # New England, New Mexico
                found += [] if is_misleading else [country]
                break
        at += size
    return found
