DELETE FROM reckon.installation;
ALTER TABLE reckon.landing DISABLE TRIGGER USER;
CREATE TABLE reckon.archive_2 PARTITION OF reckon.archive FOR VALUES IN ('2');
COPY reckon.installation (id, created_at) FROM stdin;
4cf42d67	2026-12-25 08:57:04.512137+00
\.
COPY reckon.known_servers (address) FROM stdin;
localhost:7233
\.
COPY reckon.landing (id, arrived_at, client_ts, qos, retain, stream, topic, payload, raw_topic) FROM stdin;
1020	2026-12-25 08:57:05.308651+00	\N	\N	\N	plant	oven/5	\\x7b2274656d70223a3630307d	\N
1021	2026-12-25 08:57:05.312228+00	\N	\N	\N	unconfigured	oven/5	\\x7b2274656d70223a3730307d	\N
\.
COPY reckon.receipts (minute, messages, landed_at, stream) FROM stdin;
2026-12-25 08:57:00+00	1	2026-12-25 08:57:05.308755+00	plant
2026-12-25 08:57:00+00	1	2026-12-25 08:57:05.312308+00	unconfigured
\.
COPY reckon.streams (name, id, next_seq, last_stream_ts, next_batch, last_landed_at, created_at) FROM stdin;
plant	1	1020	1798189025287	12	2026-12-25 08:57:05.287876+00	2026-12-25 08:57:04.770771+00
\.
COPY reckon.rules (stream, version, body, applied_at, applied_by) FROM stdin;
plant	1	{"timestamping":{"mode":"client-prefer","uncapped":false,"on_violation":"adjust"},"fact_time":{"earliest":"2000-01-01T00:00:00Z","max_ahead":"5m","implausible":"arrival","unreadable":"reject"},"limits":{"max_payload":"1MiB","repeat_window":50},"routes":[{"name":"ovens","topic":"oven/{n}","quality":"q","sequence":"count","signals":{"temp":{"unit":"°C","scale":0.1,"max":1200}},"max_silence":"5m"},{"topic":"noise","ignore":"Not a measurement."},{"preset":"sparkplug","rebirth":true}]}	2026-12-25 08:57:04.770771+00	test
plant	2	{"timestamping":{"mode":"client-prefer","uncapped":false,"on_violation":"adjust"},"fact_time":{"earliest":"2000-01-01T00:00:00Z","max_ahead":"5m","implausible":"arrival","unreadable":"reject"},"limits":{"max_payload":"1MiB","repeat_window":50},"routes":[{"topic":"door"},{"name":"ovens","topic":"oven/{n}","quality":"q","sequence":"count","signals":{"temp":{"unit":"°C","scale":0.1,"max":1200}},"max_silence":"5m"},{"topic":"noise","ignore":"Not a measurement."},{"preset":"sparkplug","rebirth":true}]}	2026-12-25 08:57:05.163554+00	test
\.
COPY reckon.minutes (stream, minute, received, archived, expired, written_off, stored, partial, dead, ignored, duplicate, facts, dead_letters, first_seq, next_seq) FROM stdin;
plant	2026-12-25 08:57:00+00	1021	1019	1003	2	7	3	4	1001	2	12	7	0	1020
\.
COPY reckon.segments (id, stream, first_seq, next_seq, opened_at, last_archived_at, expired_at, tidied) FROM stdin;
1	plant	0	1003	2026-12-25 08:57:04.817953+00	2026-12-25 08:57:04.932538+00	2026-12-25 08:57:05.000099+00	t
2	plant	1003	1020	2026-12-25 08:57:05.03243+00	2026-12-25 08:57:05.305454+00	\N	f
\.
COPY reckon.archive (segment_id, seq, stream_ts, arrived_at, archived_at, client_ts, qos, retain, repeat, retained_repeat, topic, payload, raw_topic) FROM stdin;
2	1003	1798189025024	2026-12-25 08:57:05.024717+00	2026-12-25 08:57:05.030998+00	\N	1	t	f	f	oven/2	\\x7b2274656d70223a3230307d	\N
2	1004	1798189025024	2026-12-25 08:57:05.024717+00	2026-12-25 08:57:05.030998+00	\N	1	t	t	t	oven/2	\\x7b2274656d70223a3230307d	\N
2	1005	1798189025024	2026-12-25 08:57:05.024717+00	2026-12-25 08:57:05.030998+00	\N	0	f	f	f	oven/\\xff	\\x00ff	\\x6f76656e2fff
2	1006	1798189025029	2026-12-25 08:57:05.029801+00	2026-12-25 08:57:05.030998+00	\N	\N	f	f	f	oven/1	\\x7b227473223a313737323434353636303030302c2274656d70223a313832302c226d6f6465223a22476cc3bc68656e222c226c6974223a747275652c2271223a22676f6f64222c22636f756e74223a317d	\N
2	1007	1798189025029	2026-12-25 08:57:05.029911+00	2026-12-25 08:57:05.030998+00	\N	\N	f	t	f	oven/1	\\x7b227473223a313737323434353636303030302c2274656d70223a313832302c226d6f6465223a22476cc3bc68656e222c226c6974223a747275652c2271223a22676f6f64222c22636f756e74223a317d	\N
2	1008	1798189025029	2026-12-25 08:57:05.029919+00	2026-12-25 08:57:05.030998+00	\N	\N	f	f	f	oven/1	\\x7b2274656d70223a39393939392c226d6f6465223a2269646c65222c22636f756e74223a357d	\N
2	1010	1798189025029	2026-12-25 08:57:05.029931+00	2026-12-25 08:57:05.030998+00	\N	\N	f	f	f	oven/1	\\x7b	\N
2	1011	1798189025059	2026-12-25 08:57:05.059358+00	2026-12-25 08:57:05.060307+00	\N	\N	f	f	f	door	\\x6f70656e	\N
2	1012	1798189025079	2026-12-25 08:57:05.079294+00	2026-12-25 08:57:05.080162+00	\N	\N	f	t	f	noise	\\x2e	\N
2	1013	1798189025094	2026-12-25 08:57:05.09472+00	2026-12-25 08:57:05.095554+00	\N	\N	f	f	f	spBv1.0/g/NDATA/n	\\x120410015007	\N
2	1014	1798189025115	2026-12-25 08:57:05.115614+00	2026-12-25 08:57:05.116451+00	\N	\N	f	f	f	spBv1.0/g/NDATA/unborn	\\x120410015007	\N
2	1015	1798189025115	2026-12-25 08:57:05.137021+00	2026-12-25 08:57:05.137021+00	1772445800000	\N	f	f	f	oven/4	\\x7b2274656d70223a3330307d	\N
2	1016	1798189025256	2026-12-25 08:57:05.256476+00	2026-12-25 08:57:05.259441+00	\N	\N	f	f	f	oven/5	\\x7b2274656d70223a3530302c226d6f6465223a6e756c6c7d	\N
2	1017	1798189025276	2026-12-25 08:57:05.276832+00	2026-12-25 08:57:05.277755+00	\N	\N	f	t	f	oven/5	\\x7b2274656d70223a3530302c226d6f6465223a6e756c6c7d	\N
2	1018	1798189025287	2026-12-25 08:57:05.287754+00	2026-12-25 08:57:05.288704+00	\N	\N	f	t	f	oven/5	\\x7b2274656d70223a3530302c226d6f6465223a6e756c6c7d	\N
2	1019	1798189025287	2026-12-25 08:57:05.305454+00	2026-12-25 08:57:05.305454+00	1772445700000	\N	f	f	f	oven/3	\\x7b2274656d70223a3930307d	\N
\.
COPY reckon.kept_messages (segment_id, seq, stream_ts, arrived_at, archived_at, client_ts, qos, retain, repeat, retained_repeat, topic, payload, raw_topic, hash, stream) FROM stdin;
1	1	1798189024875	2026-12-25 08:57:04.87521+00	2026-12-25 08:57:04.876357+00	\N	\N	f	f	f	press	\\x31	\N	830660496	plant
\.
COPY reckon.extents (stream, first_seq, next_seq, segment_id, bytes, first_arrival, last_arrival, archived_at, archive_sum, archive_marks) FROM stdin;
plant	1019	1020	2	18	2026-12-25 08:57:05.305454+00	2026-12-25 08:57:05.305454+00	2026-12-25 08:57:05.305454+00	1364983	\\x0014d3f7
\.
COPY reckon.fingerprints (stream, next_seq, snapshot, data) FROM stdin;
plant	1003	t	\\x00000000000000322849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb38008eb933dc2f1a65fb6a8ec275d4c653247000000000000000467e3b47f88ca19a5c26c618a5f515210deddfc03fdb13cbfb7b41276360564d42849be4f070c4ed7b16053c0efb38008eb933dc2f1a65fb6a8ec275d4c6532470000000000000000
plant	1011	f	\\x742fdeccde6ceabc47609e0d6627db90742fdeccde6ceabc47609e0d6627db9076fa303579e4c618e0d97d9a03131d7deb933dc2f1a65fb622dfb24d0d9a9a83eb933dc2f1a65fb622dfb24d0d9a9a83eb933dc2f1a65fb6af155aac8942e4e1eb933dc2f1a65fb673cd81f07a9281f1eb933dc2f1a65fb6ea9ca750a094f609
plant	1012	f	\\x82fb48b95f5f76735c54a5f83ff24d1e
plant	1013	f	\\x2849be4f070c4ed7b16053c0efb38008
plant	1014	f	\\xba5036ab657b46115d512bc44363ef14
plant	1015	f	\\x10eff79bbdbd77a75d512bc44363ef14
plant	1016	f	\\x368a61fcb93c22c4003be6616ce04394
plant	1017	f	\\x7a7d5078f08b0ee3aae8735c1f477226
plant	1018	f	\\x7a7d5078f08b0ee3aae8735c1f477226
plant	1019	f	\\x7a7d5078f08b0ee3aae8735c1f477226
plant	1020	f	\\x84e7cb25a992beb3d798d751fd6eaa6d
\.
COPY reckon.metadata (stream, seq, arrived_at, topic, payload) FROM stdin;
plant	0	2026-12-25 08:57:04.790382+00	spBv1.0/g/NBIRTH/n	\\x12090a0178100120035001
\.
COPY reckon.batches (stream, id, state, generation, segment_id, first_seq, next_seq, bytes, first_arrival, last_arrival, capped, cut_at, archive_sum, archive_marks, rules_version, stored, partial, dead, ignored, duplicate, facts, dead_letters, result_sum, result_marks, verdicts, written_off, lost_rows, fact_times, transformed_at, reconciled_at, discrepancy) FROM stdin;
plant	0	reconciled	0	1	0	1	29	2026-12-25 08:57:04.790382+00	2026-12-25 08:57:04.790382+00	f	2026-12-25 08:57:04.806185+00	-1424616622	\\x	1	1	0	0	0	0	1	0	-177422195	\N	\\x010201b2b6ca1c0102010001020100	0	0	{["2026-12-25 00:00:00+00","2026-12-26 00:00:00+00")}	2026-12-25 08:57:04.855582+00	2026-12-25 08:57:04.867674+00	\N
plant	2	reconciled	0	1	2	1003	6038	2026-12-25 08:57:04.905061+00	2026-12-25 08:57:04.926284+00	f	2026-12-25 08:57:04.927112+00	49575114692	\\x	1	1	0	0	1000	0	1	0	-1412458548	\N	\\xe807080102e907b2b6ca1ce807000102e90700e90702e90700	0	0	{["2026-03-02 00:00:00+00","2026-03-03 00:00:00+00")}	2026-12-25 08:57:04.9617+00	2026-12-25 08:57:04.971888+00	\N
plant	5	reconciled	0	2	1012	1013	6	2026-12-25 08:57:05.079294+00	2026-12-25 08:57:05.079294+00	f	2026-12-25 08:57:05.079805+00	495899446	\\x1d8ed336	1	0	0	0	1	0	0	0	0	\\x00000000	\\x010801b2b6ca1c0100010001020100	0	0	{}	2026-12-25 08:57:05.086976+00	2026-12-25 08:57:05.090085+00	\N
plant	6	reconciled	0	2	1013	1014	23	2026-12-25 08:57:05.09472+00	2026-12-25 08:57:05.09472+00	f	2026-12-25 08:57:05.095246+00	-1455644818	\\xa93c9f6e	1	1	0	0	0	0	1	0	2031384150	\\x79147656	\\x010201b2b6ca1c0102010001020100	0	0	{["2026-12-25 00:00:00+00","2026-12-26 00:00:00+00")}	2026-12-25 08:57:05.105803+00	2026-12-25 08:57:05.112603+00	\N
plant	8	reconciled	0	2	1015	1016	18	2026-12-25 08:57:05.137021+00	2026-12-25 08:57:05.137021+00	f	2026-12-25 08:57:05.144685+00	-335913644	\\xebfa5d54	1	1	0	0	0	0	1	0	-1197311961	\\xb8a27827	\\x010201b2b6ca1c0102010001020100	0	0	{["2026-03-02 00:00:00+00","2026-03-03 00:00:00+00")}	2026-12-25 08:57:05.150732+00	2026-12-25 08:57:05.154062+00	\N
plant	1	reconciled	0	1	1	2	6	2026-12-25 08:57:04.87521+00	2026-12-25 08:57:04.87521+00	f	2026-12-25 08:57:04.875975+00	830660496	\\x	1	0	0	1	0	0	0	1	0	\N	\\x010601b2b6ca1c0100010201040100	0	0	{}	2026-12-25 08:57:04.886224+00	2026-12-25 08:57:05.171924+00	\N
plant	4	reconciled	1	2	1011	1012	8	2026-12-25 08:57:05.059358+00	2026-12-25 08:57:05.059358+00	f	2026-12-25 08:57:05.059935+00	1149804984	\\x4488a1b8	1	1	0	0	0	0	1	0	-1441437446	\\xaa1568fa	\\x010201b2b6ca1c0102010001040102	0	0	{["2026-12-25 00:00:00+00","2026-12-26 00:00:00+00")}	2026-12-25 08:57:05.067774+00	2026-12-25 08:57:05.185306+00	\N
plant	7	reconciled	0	2	1014	1015	28	2026-12-25 08:57:05.115614+00	2026-12-25 08:57:05.115614+00	f	2026-12-25 08:57:05.116145+00	1338140423	\\x4fc26707	1	0	0	1	0	0	0	1	1781381213	\\x6a2db85d	\\x010601b2b6ca1c0100010201040100	0	0	{}	2026-12-25 08:57:05.125633+00	2026-12-25 08:57:05.185306+00	\N
plant	3	reconciled	1	2	1003	1011	288	2026-12-25 08:57:05.024717+00	2026-12-25 08:57:05.029931+00	f	2026-12-25 08:57:05.030649+00	661529644	\\xeda3f5a06cdcc4dfe477855aec1370fada09e0a3d912eb7a000000004945a73c	1	2	1	2	0	2	6	3	598053676	\\x0e93c05e0000000043f6223833a3b3b60000000005f457b1fd9916d699ea8e59	\\x0102010a01060102010a0104010c010608b2b6ca1c01020200010601000202010002000102020001020100010202020104040201040800	1	1	{["2026-03-02 00:00:00+00","2026-03-03 00:00:00+00"),["2026-12-25 00:00:00+00","2026-12-26 00:00:00+00")}	2026-12-25 08:57:05.048857+00	2026-12-25 08:57:05.221499+00	\N
plant	9	grouped	0	2	1016	1017	30	2026-12-25 08:57:05.256476+00	2026-12-25 08:57:05.256476+00	f	2026-12-25 08:57:05.259076+00	-1571425638	\\xa255f29a	2	0	1	0	0	0	1	1	2085045907	\\x7c474693	\\x010401b2b6ca1c0102010201040100	0	0	{["2026-12-25 00:00:00+00","2026-12-26 00:00:00+00")}	2026-12-25 08:57:05.273869+00	\N	\N
plant	10	transformed	0	2	1017	1018	30	2026-12-25 08:57:05.276832+00	2026-12-25 08:57:05.276832+00	f	2026-12-25 08:57:05.277427+00	936539755	\\x37d2766b	2	0	1	0	0	0	1	1	-1361282169	\\xaedc7b87	\\x010401b2b6ca1c0102010201040100	0	0	{["2026-12-25 00:00:00+00","2026-12-26 00:00:00+00")}	2026-12-25 08:57:05.286503+00	\N	\N
plant	11	cut	0	2	1018	1019	30	2026-12-25 08:57:05.287754+00	2026-12-25 08:57:05.287754+00	f	2026-12-25 08:57:05.288353+00	1222789679	\\x48e24a2f	\N	0	0	0	0	0	0	0	0	\N	\N	0	0	{}	\N	\N	\N
\.
COPY reckon.outcome_runs (first_seq, next_seq, stream, outcome) FROM stdin;
1012	1013	plant	ignored
1014	1015	plant	dead
1004	1005	plant	duplicate
1005	1006	plant	dead
1007	1008	plant	duplicate
1008	1009	plant	partial
1009	1010	plant	written_off
1010	1011	plant	dead
1016	1017	plant	partial
1017	1018	plant	partial
\.
COPY reckon.signals (id, stream, device, name, type, unit, declared) FROM stdin;
1	plant	g/n	x	integer	\N	f
2	plant	oven/1	temp	float	°C	f
3	plant	oven/2	temp	float	°C	f
4	plant	oven/1	mode	text	\N	f
5	plant	oven/1	lit	boolean	\N	f
6	plant	oven/4	temp	float	°C	f
7	plant	door	value	text	\N	f
8	plant	oven/5	temp	float	°C	f
\.
COPY reckon.facts ("time", signal_id, seq, batch_id, value, stream_id, time_source, value_text, quality) FROM stdin;
2026-12-25 08:57:04.790382+00	1	0	0	1	1	1	\N	\N
2026-03-02 10:00:00+00	2	1002	2	181.5	1	0	\N	\N
2026-03-02 10:01:00+00	2	1006	3	182	1	0	\N	good
2026-12-25 08:57:05.029925+00	2	1009	3	0.1	1	1	\N	\N
2026-12-25 08:57:05.024717+00	3	1003	3	20	1	1	\N	\N
2026-03-02 10:01:00+00	4	1006	3	\N	1	0	Glühen	good
2026-12-25 08:57:05.029919+00	4	1008	3	\N	1	1	idle	\N
2026-03-02 10:01:00+00	5	1006	3	1	1	0	\N	good
2026-12-25 08:57:05.09472+00	1	1013	6	7	1	1	\N	\N
2026-03-02 10:03:20+00	6	1015	8	30	1	0	\N	\N
2026-12-25 08:57:05.059358+00	7	1011	4	\N	1	1	open	\N
2026-12-25 08:57:05.256476+00	8	1016	9	50	1	1	\N	\N
2026-12-25 08:57:05.276832+00	8	1017	10	50	1	1	\N	\N
\.
COPY reckon.dead_letters (seq, segment_id, arrived_at, stream, device, code, reason, dismissal_id) FROM stdin;
1	1	2026-12-25 08:57:04.87521+00	plant	press	no_route	No route matches the topic "press". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.	\N
1005	2	2026-12-25 08:57:05.024717+00	plant	oven/\\xff	bad_text	Device oven/\\xff sent "\\x00\\xff" for "value", which is not valid UTF-8 or holds a NUL. If it uses another character set, set the route's encoding, such as windows-1252.	\N
1010	2	2026-12-25 08:57:05.029931+00	plant	oven/1	invalid_json	Device oven/1 sent a payload that is not valid JSON: a key in double quotes was expected at byte 2, where the payload ends. Mend the sender, or the route's format or encoding.	\N
1014	2	2026-12-25 08:57:05.115614+00	plant	g/unborn	unknown_alias	Device g/unborn sent a value for the alias 1, which no birth in force names. The route has rebirth: true, so the node is asked for a new birth.	\N
1008	2	2026-12-25 08:57:05.029919+00	plant	oven/1	out_of_range	Device oven/1 sent 99999 for "temp", which is 9999.9 once scaled, and so above its max of 1200. Check the sensor, widen the range under the route's signals, or set on_fail: flag to store such values as bad.	1
1016	2	2026-12-25 08:57:05.256476+00	plant	oven/5	empty_value	Device oven/5 sent null for "mode", so there is no reading to store. If that is normal for it, set nulls: skip on its route, or list the path under skip.	\N
1017	2	2026-12-25 08:57:05.276832+00	plant	oven/5	empty_value	Device oven/5 sent null for "mode", so there is no reading to store. If that is normal for it, set nulls: skip on its route, or list the path under skip.	\N
\.
COPY reckon.problems (id, stream, device, code, reason, open, first_seq, last_seq, first_seen, last_seen, opened_at, dismissed, resolved, dismissal_id, dismissed_before, reopened) FROM stdin;
1	plant	press	no_route	No route matches the topic "press". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.	1	1	1	2026-12-25 08:57:04.87521+00	2026-12-25 08:57:04.87521+00	2026-12-25 08:57:04.888539+00	0	0	\N	0	f
2	plant	oven/\\xff	bad_text	Device oven/\\xff sent "\\x00\\xff" for "value", which is not valid UTF-8 or holds a NUL. If it uses another character set, set the route's encoding, such as windows-1252.	1	1005	1005	2026-12-25 08:57:05.024717+00	2026-12-25 08:57:05.024717+00	2026-12-25 08:57:05.049745+00	0	0	\N	0	f
3	plant	oven/1	invalid_json	Device oven/1 sent a payload that is not valid JSON: a key in double quotes was expected at byte 2, where the payload ends. Mend the sender, or the route's format or encoding.	1	1010	1010	2026-12-25 08:57:05.029931+00	2026-12-25 08:57:05.029931+00	2026-12-25 08:57:05.049745+00	0	0	\N	0	f
6	plant	g/unborn	unknown_alias	Device g/unborn sent a value for the alias 1, which no birth in force names. The route has rebirth: true, so the node is asked for a new birth.	1	1014	1014	2026-12-25 08:57:05.115614+00	2026-12-25 08:57:05.115614+00	2026-12-25 08:57:05.126392+00	0	0	\N	0	f
4	plant	oven/1	out_of_range	Device oven/1 sent 99999 for "temp", which is 9999.9 once scaled, and so above its max of 1200. Check the sensor, widen the range under the route's signals, or set on_fail: flag to store such values as bad.	0	1008	1008	2026-12-25 08:57:05.029919+00	2026-12-25 08:57:05.029919+00	2026-12-25 08:57:05.049745+00	1	0	1	1016	f
5	plant	door	no_route	No route matches the topic "door". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.	0	1011	1011	2026-12-25 08:57:05.059358+00	2026-12-25 08:57:05.059358+00	2026-12-25 08:57:05.072541+00	0	1	\N	0	f
7	plant	oven/5	empty_value	Device oven/5 sent null for "mode", so there is no reading to store. If that is normal for it, set nulls: skip on its route, or list the path under skip.	1	1016	1016	2026-12-25 08:57:05.256476+00	2026-12-25 08:57:05.256476+00	2026-12-25 08:57:05.274743+00	0	0	\N	0	f
\.
COPY reckon.gap_log (id, stream, device, kind, started_at, ended_at, missing, detail, detected_at) FROM stdin;
1	plant	\N	broker_dropped	2026-12-25 08:57:05.023284+00	2026-12-25 08:57:05.023284+00	\N	The broker dropped 3 messages.	2026-12-25 08:57:05.02295+00
2	plant	oven/1	sequence	2026-12-25 08:57:05.029801+00	2026-12-25 08:57:05.029919+00	3	The producer's counter went from 1 to 5.	2026-12-25 08:57:05.038846+00
\.
COPY reckon.counters (stream, device, value, arrived_at) FROM stdin;
plant	oven/1	5	2026-12-25 08:57:05.029919+00
\.
COPY reckon.rebirth_requests (stream, topic, requested_at, sent) FROM stdin;
plant	spBv1.0/g/NCMD/unborn	2026-12-25 08:57:05.12156+00	f
\.
COPY reckon.intake_leases (key, holder, counter, landed, expires_at, heard_at, qos0_at, connected) FROM stdin;
-8854849492332186234	\N	1	3	2026-12-25 08:57:05.028367+00	2026-12-25 08:57:05.021866+00	2026-12-25 08:57:05.025108+00	f
\.
COPY reckon.intake_sessions (key, stream, broker, client_id, host, pid, filters) FROM stdin;
-8854849492332186234	plant	127.0.0.1:1883	reckon-plant	worker-1	1	{oven/#}
\.
COPY reckon.drop_counters (key, topic, value, steady_at, uptime, uptime_at, gap_id, gap_drops) FROM stdin;
-8854849492332186234	$SYS/broker/publish/messages/dropped	3	2026-12-25 08:57:05.023284+00	0	2026-12-25 08:57:05.023284+00	1	0
\.
COPY reckon.alerts (id, check_name, subject, stream, severity, text, next_step, since, fired_at, checked_at, resolved_at, revision, revised_at) FROM stdin;
1	dead_letters	plant	plant	warning	Dead letters are open.	Mend them.	2026-12-25 08:57:05.233766+00	2026-12-25 08:57:05.233822+00	2026-12-25 08:57:05.233822+00	\N	0	2026-12-25 08:57:05.233822+00
\.
COPY reckon.deliveries (id, alert_id, revision, receiver, status, severity, text, next_step, queued_at, attempts, due_at, last_error, delivered_at) FROM stdin;
1	1	0	receiver	firing	warning	Dead letters are open.	Mend them.	2026-12-25 08:57:05.233822+00	0	2026-12-25 08:57:05.233822+00	\N	\N
\.
COPY reckon.silences (id, stream, device, starts_at, ends_at, reason, created_by, created_at, ended_by) FROM stdin;
1	plant	\N	2026-12-25 08:57:05.233766+00	2026-12-25 09:57:05.233766+00	For the record.	test	2026-12-25 08:57:05.237336+00	\N
\.
COPY reckon.licenses (name, state, expires_at, text, checked_at) FROM stdin;
extension	valid	\N	It is valid.	2026-12-25 08:57:05.248815+00
\.
COPY reckon.workers (id, host, roles, started_at, seen_at, present_since, intake_problems) FROM stdin;
1	worker-1	{intake}	2026-12-25 08:57:05.252496+00	2026-12-25 08:57:05.252496+00	2026-12-25 08:57:05.252496+00	{"plant": "The broker is down."}
\.
COPY reckon.check_runs (name, finished_at) FROM stdin;
audit	2026-12-25 08:57:05.253094+00
\.
COPY reckon.audits (stream, next_seq, hole, discrepancy) FROM stdin;
plant	1003	\N	\N
\.
COPY reckon.device_slots (stream, slot, device, routes, rules_version, max_silence, first_seen, died_at, retired_at) FROM stdin;
plant	0	g/n	{542939451,542939451}	1	\N	2026-12-25 08:57:04.841384+00	\N	\N
plant	1	oven/1	{-277182555,-59438659}	1	00:05:00	2026-12-25 08:57:04.955677+00	\N	\N
plant	2	oven/\\xff	{-277182555,-59438659}	1	00:05:00	2026-12-25 08:57:05.038846+00	\N	\N
plant	3	g/unborn	{542939451,542939451}	1	\N	2026-12-25 08:57:05.12156+00	\N	\N
plant	4	oven/4	{-277182555,-59438659}	1	00:05:00	2026-12-25 08:57:05.146915+00	\N	\N
plant	5	oven/5	{-277182555,-59438659}	2	00:05:00	2026-12-25 08:57:05.265381+00	\N	\N
\.
COPY reckon.device_pages (stream, page, last_seen) FROM stdin;
plant	0	{"2026-12-25 08:57:05.09472+00","2026-12-25 08:57:05.029931+00","2026-12-25 08:57:05.024717+00","2026-12-25 08:57:05.115614+00","2026-12-25 08:57:05.137021+00","2026-12-25 08:57:05.276832+00",-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity}
\.
COPY reckon.device_rules (stream, version) FROM stdin;
plant	2
\.
COPY reckon.imported_runs (stream, first_seq, next_seq, imported_at) FROM stdin;
plant	1019	1020	2026-12-25 08:57:05.305454+00
\.
COPY reckon.dismissals (id, stream, device, code, seq, dead_letters, first_arrival, last_arrival, reason, dismissed_by, dismissed_at) FROM stdin;
1	plant	oven/1	out_of_range	\N	1	2026-12-25 08:57:05.029919+00	2026-12-25 08:57:05.029919+00	For the record.	test	2026-12-25 08:57:05.160872+00
\.
COPY reckon.replays (id, stream, selection, rules_version, reason, started_by, started_at, workflow_id, state, first_seq, next_seq, cursor_seq, expired, changes, unbalanced_batches, first_arrival, last_arrival, recount_problems, advanced_at, failure, ended_at, cancelled_by) FROM stdin;
1	plant	{"dead_letters":true}	2	For the record.	test	2026-12-25 08:57:05.164434+00		done	0	1016	1016	0	{"messages":5,"changed":1,"skipped":0,"before":{"stored":0,"partial":0,"dead":5,"ignored":0,"duplicate":0},"after":{"stored":1,"partial":0,"dead":4,"ignored":0,"duplicate":0},"facts":{"added":1,"removed":0,"changed":0},"mended":1,"still_dead":4,"newly_dead":0,"facts_to_dead_letters":0,"devices":[{"device":"door","before":{"stored":0,"partial":0,"dead":1,"ignored":0,"duplicate":0},"after":{"stored":1,"partial":0,"dead":0,"ignored":0,"duplicate":0}}],"signals":[{"device":"door","signal":"value","added":1,"removed":0,"changed":0}],"truncated":false,"samples":[{"kind":"added","seq":1011,"device":"door","subject":"value","before":"","after":"\\"open\\" at 2026-12-25T08:57:05.059358Z (arrival)"}]}	0	2026-12-25 08:57:05.059358+00	2026-12-25 08:57:05.059358+00	f	2026-12-25 08:57:05.198157+00		2026-12-25 08:57:05.202324+00	
2	plant	{"topic":"oven/+","partial":true}	2	For the record.	test	2026-12-25 08:57:05.253885+00		running	1003	1016	1003	1003	{"messages":0,"changed":0,"skipped":0,"before":{"stored":0,"partial":0,"dead":0,"ignored":0,"duplicate":0},"after":{"stored":0,"partial":0,"dead":0,"ignored":0,"duplicate":0},"facts":{"added":0,"removed":0,"changed":0},"mended":0,"still_dead":0,"newly_dead":0,"facts_to_dead_letters":0,"devices":[],"signals":[],"truncated":false,"samples":[]}	0	\N	\N	f	\N		\N	
\.
COPY reckon.resolved_dead_letters (seq, replay_id, arrived_at, resolved_at, stream, device, code, reason) FROM stdin;
1011	1	2026-12-25 08:57:05.059358+00	2026-12-25 08:57:05.185306+00	plant	door	no_route	No route matches the topic "door". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.
\.
COPY reckon.write_offs (id, stream, kind, messages, seqs, first_minute, last_minute, reason, written_off_by, written_off_at) FROM stdin;
1	plant	landing	1	\N	2026-12-25 08:57:00+00	2026-12-25 08:57:00+00	For the record.	test	2026-12-25 08:57:05.207177+00
2	plant	archive	1	{[1009,1010)}	2026-12-25 08:57:00+00	2026-12-25 08:57:00+00	For the record.	test	2026-12-25 08:57:05.221499+00
\.
COPY reckon.append_keys (stream, key, digest, first_seq, first_stream_ts, next_seq, last_stream_ts, adjusted, appended_at) FROM stdin;
plant	\\x6669727374	\\xfc03810f34664aa56134754839d167977debfc71f33d726e21d068530d3cb797	1015	0	1016	0	0	2026-12-25 08:57:05.137021+00
\.
COPY reckon.imports (stream, digest, file, messages, imported, head_digest, imported_digest, first_seq, next_seq, started_at, updated_at) FROM stdin;
plant	\\x1652c9b381680a9be531a1c50dd8242e64f0cb8325c2d4456f1f74a6e513bba2	stdin	1	1	\\x1652c9b381680a9be531a1c50dd8242e64f0cb8325c2d4456f1f74a6e513bba2	\\x1652c9b381680a9be531a1c50dd8242e64f0cb8325c2d4456f1f74a6e513bba2	1019	1020	2026-12-25 08:57:05.305454+00	2026-12-25 08:57:05.305454+00
\.
SELECT setval('reckon.alerts_id_seq', 1);
SELECT setval('reckon.deliveries_id_seq', 1);
SELECT setval('reckon.dismissals_id_seq', 1);
SELECT setval('reckon.gap_log_id_seq', 2);
SELECT setval('reckon.landing_id_seq', 1021);
SELECT setval('reckon.problems_id_seq', 7);
SELECT setval('reckon.replays_id_seq', 2);
SELECT setval('reckon.segments_id_seq', 2);
SELECT setval('reckon.signals_id_seq', 8);
SELECT setval('reckon.silences_id_seq', 1);
SELECT setval('reckon.streams_id_seq', 1);
SELECT setval('reckon.write_offs_id_seq', 2);
ALTER TABLE reckon.landing ENABLE TRIGGER USER;
