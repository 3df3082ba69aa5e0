DELETE FROM reckon.installation;
ALTER TABLE reckon.landing DISABLE TRIGGER USER;
CREATE TABLE IF NOT EXISTS reckon.archive_2 PARTITION OF reckon.archive FOR VALUES IN ('2');
CREATE TABLE IF NOT EXISTS reckon.archive_3 PARTITION OF reckon.archive FOR VALUES IN ('3');
CREATE TABLE IF NOT EXISTS reckon.archive_4 PARTITION OF reckon.archive FOR VALUES IN ('4');
CREATE TABLE IF NOT EXISTS reckon.archive_5 PARTITION OF reckon.archive FOR VALUES IN ('5');
CREATE TABLE IF NOT EXISTS reckon.archive_6 PARTITION OF reckon.archive FOR VALUES IN ('6');
COPY reckon.installation (id, created_at) FROM stdin;
2355a9c7	2026-12-25 09:59:04.331754+00
\.
COPY reckon.known_servers (address) FROM stdin;
localhost:7233
\.
COPY reckon.landing (id, arrived_at, client_ts, qos, retain, stream, topic, payload, raw_topic) FROM stdin;
1020	2026-12-25 09:59:04.874998+00	\N	\N	\N	plant	oven/5	\\x7b2274656d70223a3630307d	\N
1021	2026-12-25 09:59:04.875472+00	\N	\N	\N	unconfigured	oven/5	\\x7b2274656d70223a3730307d	\N
\.
COPY reckon.receipts (minute, messages, landed_at, stream) FROM stdin;
2026-12-25 09:59:00+00	1	2026-12-25 09:59:04.875118+00	plant
2026-12-25 09:59:00+00	1	2026-12-25 09:59:04.875558+00	unconfigured
\.
COPY reckon.streams (name, id, next_seq, last_stream_ts, next_batch, last_landed_at, created_at) FROM stdin;
plant	1	1020	1798192744865	12	2026-12-25 09:59:04.865663+00	2026-12-25 09:59:04.444865+00
\.
COPY reckon.rules (stream, version, body, applied_at, applied_by) FROM stdin;
plant	1	{"timestamping":{"mode":"client-prefer","uncapped":false,"on_violation":"adjust"},"fact_time":{"earliest":"2000-01-01T00:00:00Z","max_ahead":"5m","implausible":"arrival","unreadable":"reject"},"limits":{"max_payload":"1MiB","repeat_window":50},"routes":[{"name":"ovens","topic":"oven/{n}","quality":"q","sequence":"count","signals":{"temp":{"unit":"°C","scale":0.1,"max":1200}},"max_silence":"5m"},{"topic":"noise","ignore":"Not a measurement."},{"preset":"sparkplug","rebirth":true}]}	2026-12-25 09:59:04.444865+00	test
plant	2	{"timestamping":{"mode":"client-prefer","uncapped":false,"on_violation":"adjust"},"fact_time":{"earliest":"2000-01-01T00:00:00Z","max_ahead":"5m","implausible":"arrival","unreadable":"reject"},"limits":{"max_payload":"1MiB","repeat_window":50},"routes":[{"topic":"door"},{"name":"ovens","topic":"oven/{n}","quality":"q","sequence":"count","signals":{"temp":{"unit":"°C","scale":0.1,"max":1200}},"max_silence":"5m"},{"topic":"noise","ignore":"Not a measurement."},{"preset":"sparkplug","rebirth":true}]}	2026-12-25 09:59:04.726944+00	test
\.
COPY reckon.minutes (stream, minute, received, archived, expired, written_off, stored, partial, dead, ignored, duplicate, facts, dead_letters, first_seq, next_seq) FROM stdin;
plant	2026-12-25 09:59:00+00	1021	1019	1003	2	7	3	4	1001	2	12	7	0	1020
\.
COPY reckon.segments (id, stream, first_seq, next_seq, opened_at, last_archived_at, expired_at, tidied) FROM stdin;
1	plant	0	1003	2026-12-25 09:59:04.469331+00	2026-12-25 09:59:04.530581+00	2026-12-25 09:59:04.581141+00	t
2	plant	1003	1020	2026-12-25 09:59:04.602713+00	2026-12-25 09:59:04.872092+00	\N	f
\.
COPY reckon.archive (segment_id, seq, stream_ts, arrived_at, archived_at, client_ts, qos, retain, repeat, retained_repeat, topic, payload, raw_topic) FROM stdin;
2	1003	1798192744597	2026-12-25 09:59:04.597249+00	2026-12-25 09:59:04.600658+00	\N	1	t	f	f	oven/2	\\x7b2274656d70223a3230307d	\N
2	1004	1798192744597	2026-12-25 09:59:04.597249+00	2026-12-25 09:59:04.600658+00	\N	1	t	t	t	oven/2	\\x7b2274656d70223a3230307d	\N
2	1005	1798192744597	2026-12-25 09:59:04.597249+00	2026-12-25 09:59:04.600658+00	\N	0	f	f	f	oven/\\xff	\\x00ff	\\x6f76656e2fff
2	1006	1798192744599	2026-12-25 09:59:04.599398+00	2026-12-25 09:59:04.600658+00	\N	\N	f	f	f	oven/1	\\x7b227473223a313737323434353636303030302c2274656d70223a313832302c226d6f6465223a22476cc3bc68656e222c226c6974223a747275652c2271223a22676f6f64222c22636f756e74223a317d	\N
2	1007	1798192744599	2026-12-25 09:59:04.599466+00	2026-12-25 09:59:04.600658+00	\N	\N	f	t	f	oven/1	\\x7b227473223a313737323434353636303030302c2274656d70223a313832302c226d6f6465223a22476cc3bc68656e222c226c6974223a747275652c2271223a22676f6f64222c22636f756e74223a317d	\N
2	1008	1798192744599	2026-12-25 09:59:04.599473+00	2026-12-25 09:59:04.600658+00	\N	\N	f	f	f	oven/1	\\x7b2274656d70223a39393939392c226d6f6465223a2269646c65222c22636f756e74223a357d	\N
2	1010	1798192744599	2026-12-25 09:59:04.599483+00	2026-12-25 09:59:04.600658+00	\N	\N	f	f	f	oven/1	\\x7b	\N
2	1011	1798192744629	2026-12-25 09:59:04.629653+00	2026-12-25 09:59:04.630777+00	\N	\N	f	f	f	door	\\x6f70656e	\N
2	1012	1798192744649	2026-12-25 09:59:04.649979+00	2026-12-25 09:59:04.65129+00	\N	\N	f	t	f	noise	\\x2e	\N
2	1013	1798192744668	2026-12-25 09:59:04.668014+00	2026-12-25 09:59:04.669026+00	\N	\N	f	f	f	spBv1.0/g/NDATA/n	\\x120410015007	\N
2	1014	1798192744684	2026-12-25 09:59:04.684625+00	2026-12-25 09:59:04.685489+00	\N	\N	f	f	f	spBv1.0/g/NDATA/unborn	\\x120410015007	\N
2	1015	1798192744684	2026-12-25 09:59:04.702815+00	2026-12-25 09:59:04.702815+00	1772445800000	\N	f	f	f	oven/4	\\x7b2274656d70223a3330307d	\N
2	1016	1798192744834	2026-12-25 09:59:04.834279+00	2026-12-25 09:59:04.836001+00	\N	\N	f	f	f	oven/5	\\x7b2274656d70223a3530302c226d6f6465223a6e756c6c7d	\N
2	1017	1798192744856	2026-12-25 09:59:04.856108+00	2026-12-25 09:59:04.857778+00	\N	\N	f	t	f	oven/5	\\x7b2274656d70223a3530302c226d6f6465223a6e756c6c7d	\N
2	1018	1798192744865	2026-12-25 09:59:04.865544+00	2026-12-25 09:59:04.866476+00	\N	\N	f	t	f	oven/5	\\x7b2274656d70223a3530302c226d6f6465223a6e756c6c7d	\N
2	1019	1798192744865	2026-12-25 09:59:04.872092+00	2026-12-25 09:59:04.872092+00	1772445700000	\N	f	f	f	oven/3	\\x7b2274656d70223a3930307d	\N
\.
COPY reckon.kept_messages (segment_id, seq, stream_ts, arrived_at, archived_at, client_ts, qos, retain, repeat, retained_repeat, topic, payload, raw_topic, hash, stream) FROM stdin;
1	1	1798192744503	2026-12-25 09:59:04.503156+00	2026-12-25 09:59:04.504245+00	\N	\N	f	f	f	press	\\x31	\N	502478194	plant
\.
COPY reckon.extents (stream, first_seq, next_seq, segment_id, bytes, first_arrival, last_arrival, archived_at, archive_sum, archive_marks) FROM stdin;
plant	1019	1020	2	18	2026-12-25 09:59:04.872092+00	2026-12-25 09:59:04.872092+00	2026-12-25 09:59:04.872092+00	1163355401	\\x45576509
\.
COPY reckon.fingerprints (stream, next_seq, snapshot, data) FROM stdin;
plant	1003	t	\\x00000000000000322849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb38008eb933dc2f1a65fb6a8ec275d4c65324700000000000000042849be4f070c4ed7b16053c0efb38008eb933dc2f1a65fb6a8ec275d4c65324767e3b47f88ca19a5c26c618a5f515210deddfc03fdb13cbfb7b41276360564d40000000000000000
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
plant	0	2026-12-25 09:59:04.45405+00	spBv1.0/g/NBIRTH/n	\\x12090a0178100120035001
\.
COPY reckon.batches (stream, id, state, generation, segment_id, first_seq, next_seq, bytes, first_arrival, last_arrival, capped, cut_at, archive_sum, archive_marks, rules_version, stored, partial, dead, ignored, duplicate, facts, dead_letters, result_sum, result_marks, verdicts, written_off, lost_rows, fact_times, transformed_at, reconciled_at, discrepancy) FROM stdin;
plant	0	reconciled	0	1	0	1	29	2026-12-25 09:59:04.45405+00	2026-12-25 09:59:04.45405+00	f	2026-12-25 09:59:04.462781+00	278894731	\\x	1	1	0	0	0	0	1	0	1947494095	\N	\\x010201aeb7ca1c0102010001020100	0	0	{["2026-12-25 00:00:00+00","2026-12-26 00:00:00+00")}	2026-12-25 09:59:04.48826+00	2026-12-25 09:59:04.498798+00	\N
plant	2	reconciled	0	1	2	1003	6038	2026-12-25 09:59:04.523425+00	2026-12-25 09:59:04.529119+00	f	2026-12-25 09:59:04.530035+00	114314537349	\\x	1	1	0	0	1000	0	1	0	-1412458548	\N	\\xe807080102e907aeb7ca1ce807000102e90700e90702e90700	0	0	{["2026-03-02 00:00:00+00","2026-03-03 00:00:00+00")}	2026-12-25 09:59:04.553278+00	2026-12-25 09:59:04.561476+00	\N
plant	5	reconciled	0	2	1012	1013	6	2026-12-25 09:59:04.649979+00	2026-12-25 09:59:04.649979+00	f	2026-12-25 09:59:04.650819+00	-1642994724	\\x9e11e3dc	1	0	0	0	1	0	0	0	0	\\x00000000	\\x010801aeb7ca1c0100010001020100	0	0	{}	2026-12-25 09:59:04.65821+00	2026-12-25 09:59:04.664183+00	\N
plant	6	reconciled	0	2	1013	1014	23	2026-12-25 09:59:04.668014+00	2026-12-25 09:59:04.668014+00	f	2026-12-25 09:59:04.668572+00	1516070693	\\x5a5d6725	1	1	0	0	0	0	1	0	1620640301	\\x6099022d	\\x010201aeb7ca1c0102010001020100	0	0	{["2026-12-25 00:00:00+00","2026-12-26 00:00:00+00")}	2026-12-25 09:59:04.676544+00	2026-12-25 09:59:04.681532+00	\N
plant	8	reconciled	0	2	1015	1016	18	2026-12-25 09:59:04.702815+00	2026-12-25 09:59:04.702815+00	f	2026-12-25 09:59:04.706236+00	1769228549	\\x69744905	1	1	0	0	0	0	1	0	-1197311961	\\xb8a27827	\\x010201aeb7ca1c0102010001020100	0	0	{["2026-03-02 00:00:00+00","2026-03-03 00:00:00+00")}	2026-12-25 09:59:04.714793+00	2026-12-25 09:59:04.719795+00	\N
plant	1	reconciled	0	1	1	2	6	2026-12-25 09:59:04.503156+00	2026-12-25 09:59:04.503156+00	f	2026-12-25 09:59:04.503812+00	502478194	\\x	1	0	0	1	0	0	0	1	0	\N	\\x010601aeb7ca1c0100010201040100	0	0	{}	2026-12-25 09:59:04.511188+00	2026-12-25 09:59:04.732224+00	\N
plant	4	reconciled	1	2	1011	1012	8	2026-12-25 09:59:04.629653+00	2026-12-25 09:59:04.629653+00	f	2026-12-25 09:59:04.630305+00	34124494	\\x0208b2ce	1	1	0	0	0	0	1	0	1790935819	\\x6abf830b	\\x010201aeb7ca1c0102010001040102	0	0	{["2026-12-25 00:00:00+00","2026-12-26 00:00:00+00")}	2026-12-25 09:59:04.63848+00	2026-12-25 09:59:04.740134+00	\N
plant	7	reconciled	0	2	1014	1015	28	2026-12-25 09:59:04.684625+00	2026-12-25 09:59:04.684625+00	f	2026-12-25 09:59:04.685168+00	1862386181	\\x6f01c205	1	0	0	1	0	0	0	1	1781381213	\\x6a2db85d	\\x010601aeb7ca1c0100010201040100	0	0	{}	2026-12-25 09:59:04.693496+00	2026-12-25 09:59:04.740134+00	\N
plant	3	reconciled	1	2	1003	1011	288	2026-12-25 09:59:04.597249+00	2026-12-25 09:59:04.599483+00	f	2026-12-25 09:59:04.60021+00	-2439655481	\\x60333a76df598e0bf38e7eb527ba37f4935d3c86f517e739000000008b4b2cde	1	2	1	2	0	2	6	3	5185534197	\\x5f31a36a0000000043f6223833a3b3b6000000004d03d15c775b1fe899ea8e59	\\x0102010a01060102010a0104010c010608aeb7ca1c01020200010601000202010002000102020001020100010202020104040201040800	1	1	{["2026-03-02 00:00:00+00","2026-03-03 00:00:00+00"),["2026-12-25 00:00:00+00","2026-12-26 00:00:00+00")}	2026-12-25 09:59:04.616915+00	2026-12-25 09:59:04.781536+00	\N
plant	9	grouped	0	2	1016	1017	30	2026-12-25 09:59:04.834279+00	2026-12-25 09:59:04.834279+00	f	2026-12-25 09:59:04.835396+00	154247621	\\x0931a1c5	2	0	1	0	0	0	1	1	-1487495608	\\xa7569e48	\\x010401aeb7ca1c0102010201040100	0	0	{["2026-12-25 00:00:00+00","2026-12-26 00:00:00+00")}	2026-12-25 09:59:04.850732+00	\N	\N
plant	10	transformed	0	2	1017	1018	30	2026-12-25 09:59:04.856108+00	2026-12-25 09:59:04.856108+00	f	2026-12-25 09:59:04.857387+00	1548135699	\\x5c46ad13	2	0	1	0	0	0	1	1	472563470	\\x1c2abf0e	\\x010401aeb7ca1c0102010201040100	0	0	{["2026-12-25 00:00:00+00","2026-12-26 00:00:00+00")}	2026-12-25 09:59:04.864303+00	\N	\N
plant	11	cut	0	2	1018	1019	30	2026-12-25 09:59:04.865544+00	2026-12-25 09:59:04.865544+00	f	2026-12-25 09:59:04.866105+00	-1226668985	\\xb6e28447	\N	0	0	0	0	0	0	0	0	\N	\N	0	0	{}	\N	\N	\N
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
COPY reckon.facts ("time", signal_id, seq, batch_key, value, time_source, value_text, quality) FROM stdin;
2026-12-25 09:59:04.45405+00	1	0	1099511627776	1	1	\N	\N
2026-03-02 10:00:00+00	2	1002	1099511627778	181.5	0	\N	\N
2026-03-02 10:01:00+00	2	1006	1099511627779	182	0	\N	good
2026-12-25 09:59:04.599478+00	2	1009	1099511627779	0.1	1	\N	\N
2026-12-25 09:59:04.597249+00	3	1003	1099511627779	20	1	\N	\N
2026-03-02 10:01:00+00	4	1006	1099511627779	\N	0	Glühen	good
2026-12-25 09:59:04.599473+00	4	1008	1099511627779	\N	1	idle	\N
2026-03-02 10:01:00+00	5	1006	1099511627779	1	0	\N	good
2026-12-25 09:59:04.668014+00	1	1013	1099511627782	7	1	\N	\N
2026-03-02 10:03:20+00	6	1015	1099511627784	30	0	\N	\N
2026-12-25 09:59:04.629653+00	7	1011	1099511627780	\N	1	open	\N
2026-12-25 09:59:04.834279+00	8	1016	1099511627785	50	1	\N	\N
2026-12-25 09:59:04.856108+00	8	1017	1099511627786	50	1	\N	\N
\.
COPY reckon.dead_letters (seq, segment_id, arrived_at, stream, device, code, reason, dismissal_id) FROM stdin;
1	1	2026-12-25 09:59:04.503156+00	plant	press	no_route	No route matches the topic "press". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.	\N
1005	2	2026-12-25 09:59:04.597249+00	plant	oven/\\xff	bad_text	Device oven/\\xff sent "\\x00\\xff" for "value", which is not valid UTF-8 or holds a NUL. If it uses another character set, set the route's encoding, such as windows-1252.	\N
1010	2	2026-12-25 09:59:04.599483+00	plant	oven/1	invalid_json	Device oven/1 sent a payload that is not valid JSON: a key in double quotes was expected at byte 2, where the payload ends. Mend the sender, or the route's format or encoding.	\N
1014	2	2026-12-25 09:59:04.684625+00	plant	g/unborn	unknown_alias	Device g/unborn sent a value for the alias 1, which no birth in force names. The route has rebirth: true, so the node is asked for a new birth.	\N
1008	2	2026-12-25 09:59:04.599473+00	plant	oven/1	out_of_range	Device oven/1 sent 99999 for "temp", which is 9999.9 once scaled, and so above its max of 1200. Check the sensor, widen the range under the route's signals, or set on_fail: flag to store such values as bad.	1
1016	2	2026-12-25 09:59:04.834279+00	plant	oven/5	empty_value	Device oven/5 sent null for "mode", so there is no reading to store. If that is normal for it, set nulls: skip on its route, or list the path under skip.	\N
1017	2	2026-12-25 09:59:04.856108+00	plant	oven/5	empty_value	Device oven/5 sent null for "mode", so there is no reading to store. If that is normal for it, set nulls: skip on its route, or list the path under skip.	\N
\.
COPY reckon.problems (id, stream, device, code, reason, open, first_seq, last_seq, first_seen, last_seen, opened_at, dismissed, resolved, dismissal_id, dismissed_before, reopened) FROM stdin;
1	plant	press	no_route	No route matches the topic "press". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.	1	1	1	2026-12-25 09:59:04.503156+00	2026-12-25 09:59:04.503156+00	2026-12-25 09:59:04.512063+00	0	0	\N	0	f
2	plant	oven/\\xff	bad_text	Device oven/\\xff sent "\\x00\\xff" for "value", which is not valid UTF-8 or holds a NUL. If it uses another character set, set the route's encoding, such as windows-1252.	1	1005	1005	2026-12-25 09:59:04.597249+00	2026-12-25 09:59:04.597249+00	2026-12-25 09:59:04.618102+00	0	0	\N	0	f
3	plant	oven/1	invalid_json	Device oven/1 sent a payload that is not valid JSON: a key in double quotes was expected at byte 2, where the payload ends. Mend the sender, or the route's format or encoding.	1	1010	1010	2026-12-25 09:59:04.599483+00	2026-12-25 09:59:04.599483+00	2026-12-25 09:59:04.618102+00	0	0	\N	0	f
6	plant	g/unborn	unknown_alias	Device g/unborn sent a value for the alias 1, which no birth in force names. The route has rebirth: true, so the node is asked for a new birth.	1	1014	1014	2026-12-25 09:59:04.684625+00	2026-12-25 09:59:04.684625+00	2026-12-25 09:59:04.694341+00	0	0	\N	0	f
4	plant	oven/1	out_of_range	Device oven/1 sent 99999 for "temp", which is 9999.9 once scaled, and so above its max of 1200. Check the sensor, widen the range under the route's signals, or set on_fail: flag to store such values as bad.	0	1008	1008	2026-12-25 09:59:04.599473+00	2026-12-25 09:59:04.599473+00	2026-12-25 09:59:04.618102+00	1	0	1	1016	f
5	plant	door	no_route	No route matches the topic "door". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.	0	1011	1011	2026-12-25 09:59:04.629653+00	2026-12-25 09:59:04.629653+00	2026-12-25 09:59:04.639501+00	0	1	\N	0	f
7	plant	oven/5	empty_value	Device oven/5 sent null for "mode", so there is no reading to store. If that is normal for it, set nulls: skip on its route, or list the path under skip.	1	1016	1016	2026-12-25 09:59:04.834279+00	2026-12-25 09:59:04.834279+00	2026-12-25 09:59:04.853042+00	0	0	\N	0	f
\.
COPY reckon.gap_log (id, stream, device, kind, started_at, ended_at, missing, detail, detected_at) FROM stdin;
1	plant	\N	broker_dropped	2026-12-25 09:59:04.595252+00	2026-12-25 09:59:04.595252+00	\N	The broker dropped 3 messages.	2026-12-25 09:59:04.594839+00
2	plant	oven/1	sequence	2026-12-25 09:59:04.599398+00	2026-12-25 09:59:04.599473+00	3	The producer's counter went from 1 to 5.	2026-12-25 09:59:04.6089+00
\.
COPY reckon.counters (stream, device, value, arrived_at) FROM stdin;
plant	oven/1	5	2026-12-25 09:59:04.599473+00
\.
COPY reckon.rebirth_requests (stream, topic, requested_at, sent) FROM stdin;
plant	spBv1.0/g/NCMD/unborn	2026-12-25 09:59:04.688778+00	f
\.
COPY reckon.intake_leases (key, holder, counter, landed, expires_at, heard_at, qos0_at, connected) FROM stdin;
-8854849492332186234	\N	1	3	2026-12-25 09:59:04.598825+00	2026-12-25 09:59:04.593455+00	2026-12-25 09:59:04.597725+00	f
\.
COPY reckon.intake_sessions (key, stream, broker, client_id, host, pid, filters) FROM stdin;
-8854849492332186234	plant	127.0.0.1:1883	reckon-plant	worker-1	1	{oven/#}
\.
COPY reckon.drop_counters (key, topic, value, steady_at, uptime, uptime_at, gap_id, gap_drops) FROM stdin;
-8854849492332186234	$SYS/broker/publish/messages/dropped	3	2026-12-25 09:59:04.595252+00	0	2026-12-25 09:59:04.595252+00	1	0
\.
COPY reckon.alerts (id, check_name, subject, stream, severity, text, next_step, since, fired_at, checked_at, resolved_at, revision, revised_at) FROM stdin;
1	dead_letters	plant	plant	warning	Dead letters are open.	Mend them.	2026-12-25 09:59:04.796827+00	2026-12-25 09:59:04.796888+00	2026-12-25 09:59:04.796888+00	\N	0	2026-12-25 09:59:04.796888+00
\.
COPY reckon.deliveries (id, alert_id, revision, receiver, status, severity, text, next_step, queued_at, attempts, due_at, last_error, delivered_at) FROM stdin;
1	1	0	receiver	firing	warning	Dead letters are open.	Mend them.	2026-12-25 09:59:04.796888+00	0	2026-12-25 09:59:04.796888+00	\N	\N
\.
COPY reckon.silences (id, stream, device, starts_at, ends_at, reason, created_by, created_at, ended_by) FROM stdin;
1	plant	\N	2026-12-25 09:59:04.796827+00	2026-12-25 10:59:04.796827+00	For the record.	test	2026-12-25 09:59:04.802022+00	\N
\.
COPY reckon.licenses (name, state, expires_at, text, checked_at) FROM stdin;
extension	valid	\N	It is valid.	2026-12-25 09:59:04.81429+00
\.
COPY reckon.workers (id, host, roles, started_at, seen_at, present_since, intake_problems) FROM stdin;
1	worker-1	{intake}	2026-12-25 09:59:04.815821+00	2026-12-25 09:59:04.815821+00	2026-12-25 09:59:04.815821+00	{"plant": "The broker is down."}
\.
COPY reckon.check_runs (name, finished_at) FROM stdin;
audit	2026-12-25 09:59:04.817257+00
\.
COPY reckon.audits (stream, next_seq, hole, discrepancy) FROM stdin;
plant	1003	\N	\N
\.
COPY reckon.device_slots (stream, slot, device, routes, rules_version, max_silence, first_seen, died_at, retired_at) FROM stdin;
plant	0	g/n	{542939451,542939451}	1	\N	2026-12-25 09:59:04.47884+00	\N	\N
plant	1	oven/1	{-277182555,-59438659}	1	00:05:00	2026-12-25 09:59:04.547035+00	\N	\N
plant	2	oven/\\xff	{-277182555,-59438659}	1	00:05:00	2026-12-25 09:59:04.6089+00	\N	\N
plant	3	g/unborn	{542939451,542939451}	1	\N	2026-12-25 09:59:04.688778+00	\N	\N
plant	4	oven/4	{-277182555,-59438659}	1	00:05:00	2026-12-25 09:59:04.70898+00	\N	\N
plant	5	oven/5	{-277182555,-59438659}	2	00:05:00	2026-12-25 09:59:04.841798+00	\N	\N
\.
COPY reckon.device_pages (stream, page, last_seen) FROM stdin;
plant	0	{"2026-12-25 09:59:04.668014+00","2026-12-25 09:59:04.599483+00","2026-12-25 09:59:04.597249+00","2026-12-25 09:59:04.684625+00","2026-12-25 09:59:04.702815+00","2026-12-25 09:59:04.856108+00",-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity}
\.
COPY reckon.device_rules (stream, version) FROM stdin;
plant	2
\.
COPY reckon.imported_runs (stream, first_seq, next_seq, imported_at) FROM stdin;
plant	1019	1020	2026-12-25 09:59:04.872092+00
\.
COPY reckon.dismissals (id, stream, device, code, seq, dead_letters, first_arrival, last_arrival, reason, dismissed_by, dismissed_at) FROM stdin;
1	plant	oven/1	out_of_range	\N	1	2026-12-25 09:59:04.599473+00	2026-12-25 09:59:04.599473+00	For the record.	test	2026-12-25 09:59:04.723962+00
\.
COPY reckon.replays (id, stream, selection, rules_version, reason, started_by, started_at, workflow_id, state, first_seq, next_seq, cursor_seq, expired, changes, unbalanced_batches, first_arrival, last_arrival, recount_problems, advanced_at, failure, ended_at, cancelled_by) FROM stdin;
1	plant	{"dead_letters":true}	2	For the record.	test	2026-12-25 09:59:04.727963+00		done	0	1016	1016	0	{"messages":5,"changed":1,"skipped":0,"before":{"stored":0,"partial":0,"dead":5,"ignored":0,"duplicate":0},"after":{"stored":1,"partial":0,"dead":4,"ignored":0,"duplicate":0},"facts":{"added":1,"removed":0,"changed":0},"mended":1,"still_dead":4,"newly_dead":0,"facts_to_dead_letters":0,"devices":[{"device":"door","before":{"stored":0,"partial":0,"dead":1,"ignored":0,"duplicate":0},"after":{"stored":1,"partial":0,"dead":0,"ignored":0,"duplicate":0}}],"signals":[{"device":"door","signal":"value","added":1,"removed":0,"changed":0}],"truncated":false,"samples":[{"kind":"added","seq":1011,"device":"door","subject":"value","before":"","after":"\\"open\\" at 2026-12-25T09:59:04.629653Z (arrival)"}]}	0	2026-12-25 09:59:04.629653+00	2026-12-25 09:59:04.629653+00	f	2026-12-25 09:59:04.756941+00		2026-12-25 09:59:04.76022+00	
2	plant	{"topic":"oven/+","partial":true}	2	For the record.	test	2026-12-25 09:59:04.829561+00		running	1003	1016	1003	1003	{"messages":0,"changed":0,"skipped":0,"before":{"stored":0,"partial":0,"dead":0,"ignored":0,"duplicate":0},"after":{"stored":0,"partial":0,"dead":0,"ignored":0,"duplicate":0},"facts":{"added":0,"removed":0,"changed":0},"mended":0,"still_dead":0,"newly_dead":0,"facts_to_dead_letters":0,"devices":[],"signals":[],"truncated":false,"samples":[]}	0	\N	\N	f	\N		\N	
\.
COPY reckon.resolved_dead_letters (seq, replay_id, arrived_at, resolved_at, stream, device, code, reason) FROM stdin;
1011	1	2026-12-25 09:59:04.629653+00	2026-12-25 09:59:04.740134+00	plant	door	no_route	No route matches the topic "door". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.
\.
COPY reckon.write_offs (id, stream, kind, messages, seqs, first_minute, last_minute, reason, written_off_by, written_off_at) FROM stdin;
1	plant	landing	1	\N	2026-12-25 09:59:00+00	2026-12-25 09:59:00+00	For the record.	test	2026-12-25 09:59:04.767017+00
2	plant	archive	1	{[1009,1010)}	2026-12-25 09:59:00+00	2026-12-25 09:59:00+00	For the record.	test	2026-12-25 09:59:04.781536+00
\.
COPY reckon.append_keys (stream, key, digest, first_seq, first_stream_ts, next_seq, last_stream_ts, adjusted, appended_at) FROM stdin;
plant	\\x6669727374	\\xfc03810f34664aa56134754839d167977debfc71f33d726e21d068530d3cb797	1015	0	1016	0	0	2026-12-25 09:59:04.702815+00
\.
COPY reckon.imports (stream, digest, file, messages, imported, head_digest, imported_digest, first_seq, next_seq, started_at, updated_at) FROM stdin;
plant	\\x1652c9b381680a9be531a1c50dd8242e64f0cb8325c2d4456f1f74a6e513bba2	stdin	1	1	\\x1652c9b381680a9be531a1c50dd8242e64f0cb8325c2d4456f1f74a6e513bba2	\\x1652c9b381680a9be531a1c50dd8242e64f0cb8325c2d4456f1f74a6e513bba2	1019	1020	2026-12-25 09:59:04.872092+00	2026-12-25 09:59:04.872092+00
\.
SELECT setval('reckon.alerts_id_seq', 1);
SELECT setval('reckon.deliveries_id_seq', 1);
SELECT setval('reckon.dismissals_id_seq', 1);
SELECT setval('reckon.gap_log_id_seq', 2);
SELECT setval('reckon.landing_id_seq', 1021);
SELECT setval('reckon.problems_id_seq', 7);
SELECT setval('reckon.replays_id_seq', 2);
SELECT setval('reckon.signals_id_seq', 8);
SELECT setval('reckon.silences_id_seq', 1);
SELECT setval('reckon.streams_id_seq', 1);
SELECT setval('reckon.write_offs_id_seq', 2);
ALTER TABLE reckon.landing ENABLE TRIGGER USER;
